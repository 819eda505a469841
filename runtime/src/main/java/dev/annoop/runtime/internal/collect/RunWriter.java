package dev.annoop.runtime.internal.collect;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.mapred.IFile;
import org.apache.hadoop.mapred.IndexRecord;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.SpillRecord;
import org.apache.hadoop.mapreduce.CryptoUtils;
import org.apache.hadoop.mapreduce.security.IntermediateEncryptedStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes one sorted file of map output in Hadoop's form, partition by partition, in large blocks.
 */
final class RunWriter implements Closeable {
  private static final int BLOCK = 64 * 1024;

  /** Writes one partition's records. */
  interface Content {
    void write(int partition) throws IOException, InterruptedException, ClassNotFoundException;
  }

  final Path path;
  final SpillRecord index;
  long records;

  private final JobConf job;
  private final @Nullable CompressionCodec codec;
  private final FSDataOutputStream file;
  private final Bytes block = new Bytes();
  private OutputStream out;
  private long written;

  RunWriter(JobConf job, FileSystem disk, Path path, @Nullable CompressionCodec codec)
      throws IOException {
    this.job = job;
    this.path = path;
    this.codec = codec;
    index = new SpillRecord(job.getNumReduceTasks());
    file = disk.create(path);
    out = file;
  }

  void writeAll(Content content) throws IOException, InterruptedException, ClassNotFoundException {
    int padding = CryptoUtils.cryptoPadding(job);
    for (int partition = 0; partition < job.getNumReduceTasks(); partition++) {
      long start = file.getPos();
      FSDataOutputStream wrapped =
          IntermediateEncryptedStream.wrapIfNecessary(job, file, false, path);
      IFile.Writer<Object, Object> writer =
          new IFile.Writer<>(job, wrapped, null, null, codec, null);
      out = writer.getOutputStream();
      written = 0;
      content.write(partition);
      flush();
      writer.close();
      if (wrapped != file) {
        wrapped.close();
      }
      index.putIndex(
          new IndexRecord(
              start,
              written + writer.getRawLength() + padding,
              writer.getCompressedLength() + padding),
          partition);
    }
  }

  void add(byte[] key, int keyStart, int keyLength, byte[] value, int valueStart, int valueLength)
      throws IOException {
    block.writeLength(keyLength);
    block.writeLength(valueLength);
    block.write(key, keyStart, keyLength);
    block.write(value, valueStart, valueLength);
    records++;
    if (block.length >= BLOCK) {
      flush();
    }
  }

  private void flush() throws IOException {
    out.write(block.array, 0, block.length);
    written += block.length;
    block.length = 0;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
