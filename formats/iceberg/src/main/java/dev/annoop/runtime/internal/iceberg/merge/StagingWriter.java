package dev.annoop.runtime.internal.iceberg.merge;

import dev.annoop.runtime.internal.iceberg.write.Fragments;
import dev.annoop.runtime.internal.spi.Bytes;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.sink.TaskWriter;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Keeps the rows of one attempt of the user's job until they meet the table's keys. */
final class StagingWriter implements TaskWriter {
  static final int BUFFER = 64 * 1024;

  private final DataType row;
  private final DataType stored;
  private final List<DataType.Field> storedFields;
  private final DataType.@Nullable Field deleteIf;
  private final MergeFields.Extractor extractor;
  private final Version.Encoder encoder;
  private final Path file;
  private final Configuration conf;
  private final Bytes buffer = new Bytes();

  private @Nullable FSDataOutputStream out;
  private Object[] least = {};
  private Object[] greatest = {};
  private long rows;
  private long deletedBytes;

  StagingWriter(MergeFields fields, DataType row, String folder, Configuration conf) {
    this.row = row;
    this.conf = conf;
    stored = MergeFields.storedOf(row, fields.rule);
    deleteIf = row.field(fields.rule.deleteIf).orElse(null);
    storedFields = row.fields.stream().filter(field -> field != deleteIf).toList();
    extractor = fields.new Extractor(row);
    encoder = new Version.Encoder(fields, extractor.columns);
    file = new Path(folder, UUID.randomUUID().toString());
  }

  @Override
  public void write(Object value) throws IOException {
    Object[] compared = extractor.of(value);
    boolean deletes = deleteIf != null && Boolean.TRUE.equals(row.get(value, deleteIf));
    @Nullable Object[] values = new Object[storedFields.size()];
    Arrays.setAll(values, i -> row.get(value, storedFields.get(i)));
    encoder.setKey(compared);
    encoder.startValue(deletes ? Version.DELETING : Version.NEW, compared);
    encoder.addRow(stored, values);
    for (Bytes part : List.of(encoder.key, encoder.value)) {
      buffer.writeInt(part.length);
      buffer.write(part.array, 0, part.length);
    }
    if (buffer.length >= BUFFER) {
      flush();
    }
    deletedBytes += deletes ? encoder.key.length + Long.BYTES : 0;
    widenRange(compared);
    rows++;
  }

  private void widenRange(Object[] compared) {
    if (rows == 0) {
      least = compared.clone();
      greatest = compared.clone();
    }
    for (int i = 0; i < compared.length; i++) {
      DataType type = extractor.columns.fields.get(i).type;
      least[i] = type.compare(compared[i], least[i]) < 0 ? compared[i] : least[i];
      greatest[i] = type.compare(compared[i], greatest[i]) > 0 ? compared[i] : greatest[i];
    }
  }

  private FSDataOutputStream flush() throws IOException {
    out = out == null ? file.getFileSystem(conf).create(file) : out;
    out.write(buffer.array, 0, buffer.length);
    buffer.length = 0;
    return out;
  }

  @Override
  public byte[] finish() throws IOException {
    if (rows == 0) {
      return Fragments.of(new Staged[0]);
    }
    try (FSDataOutputStream whole = flush()) {
      return Fragments.of(
          new Staged[] {
            new Staged(
                file.toString(),
                whole.getPos(),
                rows,
                deletedBytes,
                encoded(least),
                encoded(greatest))
          });
    }
  }

  private byte[] encoded(Object[] compared) {
    encoder.value.set(extractor.columns, compared);
    return Arrays.copyOf(encoder.value.array, encoder.value.length);
  }

  @Override
  public void close() throws IOException {
    if (out != null) {
      out.close();
    }
  }
}
