package dev.annoop.runtime.internal.shuffle.encode;

import static java.util.Objects.requireNonNull;

import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.settings.ShuffleSpec;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.OrderedEncoder;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Encodes a mapper's or a combiner's output for the shuffle. Each call reuses its result. */
public final class RecordEncoder {
  private final ShuffleSpec shuffle;
  private final ObjectCodec keys;
  private final ObjectCodec values;
  private final @Nullable FieldKey fieldKey;
  private final Encoded.Key key = new Encoded.Key();
  private final Encoded.Value value = new Encoded.Value();

  /** The value's fields to sort by, and whether each is reversed. */
  private final DataType.Field[] sortFields;

  private final boolean[] reversed;

  /** Whether this encodes a join's held side, whose values are not sorted. */
  private final boolean held;

  /** Whether a partitioner will ask for the objects. Keeping them has a cost for each record. */
  private final boolean keepsSource;

  /** In a join, the index of the mapper's {@code input} says which side this encodes. */
  public RecordEncoder(ShuffleSpec shuffle, int input, Configuration conf) throws IOException {
    this.shuffle = shuffle;
    keepsSource = !shuffle.hashesBytes();
    held = shuffle.held != null && input == 0;
    keys = ObjectCodec.ofKeys(shuffle, conf);
    values =
        held
            ? new ObjectCodec(requireNonNull(shuffle.held), conf)
            : new ObjectCodec(shuffle.value, shuffle.plainValue, conf);
    fieldKey =
        shuffle.keyFields == null
            ? null
            : new FieldKey(requireNonNull(values.dataType), shuffle.keyFields);
    List<String> entries =
        shuffle.sortValues == null || held ? Collections.emptyList() : shuffle.sortValues;
    sortFields = new DataType.Field[entries.size()];
    reversed = new boolean[entries.size()];
    for (int i = 0; i < sortFields.length; i++) {
      sortFields[i] =
          requireNonNull(values.dataType).field(RowRules.sortField(entries.get(i))).get();
      reversed[i] = RowRules.sortsDescending(entries.get(i));
    }
  }

  public Object key(Object source, Object itsValue) throws IOException {
    if (!shuffle.encodesKeys()) {
      return source;
    }
    OrderedEncoder out = key.out;
    out.reset();
    keys.write(fieldKey == null ? source : fieldKey.of(itsValue), out);
    if (keepsSource) {
      key.source = source;
    }
    key.keyLength = out.length;
    int scales = out.scaleCount;
    writeSide(out);
    if (sortFields.length > 0) {
      DataType row = requireNonNull(values.dataType);
      for (int i = 0; i < sortFields.length; i++) {
        out.write(
            sortFields[i].type,
            itsValue == null ? null : row.get(itsValue, sortFields[i]),
            reversed[i]);
      }
    } else if (shuffle.sortValues != null && !held) {
      values.write(itsValue, out);
    }
    int sortLength = out.length - key.keyLength;
    // The sort fields are never decoded, so their scales are dropped.
    out.scaleCount = scales;
    out.appendScales();
    key.appendLength(sortLength);
    key.appendLength(key.keyLength);
    return key;
  }

  private void writeSide(OrderedEncoder out) {
    if (shuffle.held != null) {
      out.write(held ? Encoded.HELD : Encoded.STREAMED);
    }
  }

  public Object value(Object source) throws IOException {
    if (!shuffle.encodesValues()) {
      return source;
    }
    value.out.reset();
    writeSide(value.out);
    values.writeLast(source, value.out);
    if (keepsSource) {
      value.source = source;
    }
    return value;
  }

  /** The same in every JVM, unlike the {@code hashCode()} of an enum or of a row that holds one. */
  public static int hash(Encoded.Key key) {
    long hash = 1;
    for (int i = 0; i < key.keyLength; i++) {
      hash = (hash + key.out.array[i]) * 0x9E3779B97F4A7C15L;
    }
    return (int) (((hash ^ (hash >>> 32)) * 0xD6E8FEB86659FD93L) >>> 33);
  }
}
