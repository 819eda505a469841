package dev.annoop.runtime.internal.iceberg.merge;

import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.table.Chore;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.Serializable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapreduce.TaskInputOutputContext;

/**
 * The file in which one task has left its rows, as records of the merge's shuffle.
 *
 * @param deletedBytes about what its deleted keys will take
 * @param least the least value of each compared column, encoded as one row
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record Staged(String path, long length, long rows, long deletedBytes, byte[] least, byte[] greatest)
    implements Serializable, Chore {
  /** Is given one record after another, in the same two objects. */
  interface Visitor {
    void visit(BytesWritable key, BytesWritable value) throws IOException, InterruptedException;
  }

  void read(Configuration conf, Visitor visitor) throws IOException, InterruptedException {
    BytesWritable key = new BytesWritable();
    BytesWritable value = new BytesWritable();
    Path file = new Path(path);
    try (DataInputStream in =
        new DataInputStream(
            new BufferedInputStream(file.getFileSystem(conf).open(file), StagingWriter.BUFFER))) {
      for (long i = 0; i < rows; i++) {
        key.readFields(in);
        value.readFields(in);
        visitor.visit(key, value);
      }
    }
  }

  @Override
  public byte[] run(TaskInputOutputContext<?, ?, BytesWritable, BytesWritable> task, Heap heap)
      throws IOException, InterruptedException {
    read(task.getConfiguration(), task::write);
    return new byte[0];
  }

  @Override
  public long bytes() {
    return length;
  }
}
