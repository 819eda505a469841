package dev.annoop.runtime.internal.iceberg.merge;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.spi.Bytes;
import dev.annoop.runtime.internal.spi.KeyTable;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.OrderedDecoder;
import dev.annoop.runtime.internal.spi.row.OrderedEncoder;
import java.util.Arrays;
import java.util.Locale;
import org.apache.hadoop.io.BytesWritable;

/**
 * One version of a key, as a record of the merge's shuffle. The record's key is the encoded key.
 * Its value has the kind, the length and the encoding of {@code latest}, and then what the kind
 * needs.
 */
final class Version {
  /**
   * A row of the run. The row follows, and then the length of its encoding without the scales of
   * its decimals.
   */
  static final byte NEW = 0;

  /** The same for a row that deletes its key. */
  static final byte DELETING = 1;

  /** A row of the table. The number of its file follows, and its place there. */
  static final byte STORED = 2;

  /** A key that an earlier run has deleted. */
  static final byte DELETED = 3;

  /** The same from a file that this merge replaces. The compared columns follow. */
  static final byte CARRIED = 4;

  private static final int LATEST = 1 + Integer.BYTES;

  private final Bytes bytes = new Bytes();

  boolean isOfRun() {
    return kind() == NEW || kind() == DELETING;
  }

  /** Makes records from rows of the compared columns. */
  static final class Encoder {
    final OrderedEncoder key = new OrderedEncoder();
    final OrderedEncoder value = new OrderedEncoder();

    private final DataType columns;
    private final int keyLength;
    private final boolean[] isUuidText;

    Encoder(MergeFields fields, DataType columns) {
      this.columns = columns;
      keyLength = fields.rule.key.size();
      isUuidText = new boolean[keyLength];
      for (int i = 0; i < keyLength; i++) {
        isUuidText[i] = fields.isUuidText(i);
      }
    }

    /** A null makes a key that no row of a run has. */
    void setKey(Object compared) {
      key.reset();
      for (int i = 0; i < keyLength; i++) {
        Object part = columns.get(compared, columns.fields.get(i));
        key.write(
            columns.fields.get(i).type,
            isUuidText[i] && part != null ? part.toString().toLowerCase(Locale.ROOT) : part,
            false);
      }
    }

    int hash() {
      return KeyTable.hash(0, key, 0, key.length);
    }

    /** A null in {@code latest} sorts before all values. */
    void startValue(byte kind, Object compared) {
      value.reset();
      value.write(kind);
      value.writeInt(0);
      for (int i = keyLength; i < columns.fields.size(); i++) {
        value.write(
            columns.fields.get(i).type, columns.get(compared, columns.fields.get(i)), false);
      }
      value.setInt(1, value.length - LATEST);
      value.scaleCount = 0;
    }

    void addRow(DataType type, Object row) {
      value.write(type, row, false);
      int end = value.length;
      value.appendScales();
      value.writeInt(end);
    }

    void addPlace(int file, long index) {
      value.writeInt(file);
      value.writeHighBytes(index, Long.BYTES);
    }
  }

  void set(BytesWritable record) {
    bytes.length = 0;
    bytes.write(record.getBytes(), 0, record.getLength());
  }

  void set(Version other) {
    bytes.length = 0;
    bytes.write(other.bytes.array, 0, other.bytes.length);
  }

  void clear() {
    bytes.length = 0;
  }

  boolean isEmpty() {
    return bytes.length == 0;
  }

  byte kind() {
    return bytes.array[0];
  }

  private int rest() {
    return LATEST + bytes.intAt(1);
  }

  /** Any version is later than none. */
  int compareTo(Version other) {
    return other.isEmpty()
        ? 1
        : Arrays.compareUnsigned(
            bytes.array, LATEST, rest(), other.bytes.array, LATEST, other.rest());
  }

  /** Whether two rows of the run would leave the table the same. */
  boolean hasSameEffect(Version other) {
    return kind() == other.kind()
        && (kind() == DELETING
            || Arrays.equals(bytes.array, 0, rowEnd(), other.bytes.array, 0, other.rowEnd()));
  }

  private int rowEnd() {
    return bytes.intAt(bytes.length - Integer.BYTES);
  }

  Object row(DataType type, OrderedDecoder decoder) {
    return requireNonNull(decoder.read(type, bytes.array, rest(), bytes.length - Integer.BYTES));
  }

  int file() {
    return bytes.intAt(rest());
  }

  long index() {
    return bytes.longAt(rest() + Integer.BYTES);
  }
}
