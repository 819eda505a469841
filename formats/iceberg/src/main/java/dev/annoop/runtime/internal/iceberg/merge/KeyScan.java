package dev.annoop.runtime.internal.iceberg.merge;

import dev.annoop.runtime.internal.iceberg.read.LiveRows;
import dev.annoop.runtime.internal.iceberg.read.TableFiles;
import dev.annoop.runtime.internal.iceberg.read.WholeFile;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.table.Chore;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapreduce.TaskInputOutputContext;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Sends the keys of some of a table's files into the merge's shuffle.
 *
 * @param filter the file with the hashes of the run's keys, if those are few. No other key is sent
 *     then.
 */
record KeyScan(TableFiles table, MergeFields fields, List<Entry> files, @Nullable String filter)
    implements Chore {
  /** About what a key takes in the shuffle. */
  private static final int RECORD_BYTES = 40;

  /**
   * @param kind that of the versions which it holds
   * @param number that of a data file among all that the merge reads
   */
  record Entry(WholeFile file, byte kind, int number, long rows) implements Serializable {
    long cost() {
      return rows * RECORD_BYTES + Piece.OPEN_COST;
    }
  }

  @Override
  public long bytes() {
    return filter == null ? files.stream().mapToLong(Entry::cost).sum() : 0;
  }

  @Override
  public byte[] run(TaskInputOutputContext<?, ?, BytesWritable, BytesWritable> task, Heap heap)
      throws IOException, InterruptedException {
    Configuration conf = task.getConfiguration();
    RoaringBitmap wanted = filter == null ? null : load(new Path(filter), conf);
    DataType columns = fields.comparedRow();
    Version.Encoder encoder = new Version.Encoder(fields, columns);
    BytesWritable key = new BytesWritable();
    BytesWritable value = new BytesWritable();
    List<Piece> pieces = files.stream().map(entry -> entry.file.piece()).toList();
    try (LiveRows rows = new LiveRows(table, columns, List.of(), pieces, heap, conf)) {
      rows.giveViews();
      for (int i = 0; i < files.size(); i++) {
        Entry entry = files.get(i);
        rows.open(pieces.get(i), null);
        task.progress();
        for (Object row; (row = rows.next()) != null; ) {
          if (entry.kind != Version.STORED) {
            fields.checkDeleted(columns, row);
          }
          encoder.setKey(row);
          if (wanted != null && entry.kind != Version.CARRIED && !wanted.contains(encoder.hash())) {
            continue;
          }
          fields.checkOrdered(columns, row);
          encoder.startValue(entry.kind, row);
          if (entry.kind == Version.STORED) {
            encoder.addPlace(entry.number, rows.rowIndex());
          } else if (entry.kind == Version.CARRIED) {
            encoder.addRow(columns, row);
          }
          key.set(encoder.key.array, 0, encoder.key.length);
          value.set(encoder.value.array, 0, encoder.value.length);
          task.write(key, value);
        }
      }
    }
    return new byte[0];
  }

  private static RoaringBitmap load(Path file, Configuration conf) throws IOException {
    RoaringBitmap hashes = new RoaringBitmap();
    try (InputStream in = file.getFileSystem(conf).open(file)) {
      hashes.deserialize(ByteBuffer.wrap(in.readAllBytes()));
    }
    return hashes;
  }
}
