package dev.annoop.runtime.internal.iceberg.read;

import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.spi.source.Piece;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableUtils;
import org.jspecify.annotations.Nullable;

/** What a task must know of one data file. It is the payload of the file's pieces. */
public final class FileTask implements Writable, Serializable {

  private static final long serialVersionUID = 1L;

  /** The place of its table among those of the input. */
  int table;

  /**
   * As the table's metadata and its position deletes have it. Only a file with such deletes needs
   * it.
   */
  String location = "";

  RowFormat format = RowFormat.PARQUET;

  /** Equal for the files of one partition. */
  int partition;

  public long sequence;

  /** The id of its first row, or -1 if it has none. */
  public long firstRowId = -1;

  /** By the column's id, the values that its partition gives all of its rows. */
  HashMap<Integer, byte @Nullable []> constants = new HashMap<>();

  /** The deletes that are for this file alone. */
  DeleteRef[] own = {};

  /** The places of the others among {@link TableFiles#shared}. */
  int[] shared = {};

  static FileTask of(Piece piece) {
    return (FileTask) piece.payload;
  }

  boolean hasDeletes() {
    return own.length + shared.length > 0;
  }

  @Override
  public void write(DataOutput out) throws IOException {
    Text.writeString(out, location);
    WritableUtils.writeEnum(out, format);
    for (long number :
        new long[] {
          table, partition, sequence, firstRowId, own.length, shared.length, constants.size()
        }) {
      WritableUtils.writeVLong(out, number);
    }
    for (DeleteRef delete : own) {
      delete.write(out);
    }
    for (int place : shared) {
      WritableUtils.writeVInt(out, place);
    }
    for (Map.Entry<Integer, byte @Nullable []> constant : constants.entrySet()) {
      byte[] value = constant.getValue();
      WritableUtils.writeVInt(out, constant.getKey());
      WritableUtils.writeVInt(out, value == null ? -1 : value.length);
      out.write(value == null ? new byte[0] : value);
    }
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    location = Text.readString(in);
    format = WritableUtils.readEnum(in, RowFormat.class);
    table = WritableUtils.readVInt(in);
    partition = WritableUtils.readVInt(in);
    sequence = WritableUtils.readVLong(in);
    firstRowId = WritableUtils.readVLong(in);
    own = new DeleteRef[WritableUtils.readVInt(in)];
    shared = new int[WritableUtils.readVInt(in)];
    int count = WritableUtils.readVInt(in);
    for (int i = 0; i < own.length; i++) {
      own[i] = DeleteRef.read(in);
    }
    for (int i = 0; i < shared.length; i++) {
      shared[i] = WritableUtils.readVInt(in);
    }
    for (int i = 0; i < count; i++) {
      int id = WritableUtils.readVInt(in);
      int length = WritableUtils.readVInt(in);
      byte[] value = new byte[Math.max(0, length)];
      in.readFully(value);
      constants.put(id, length < 0 ? null : value);
    }
  }
}
