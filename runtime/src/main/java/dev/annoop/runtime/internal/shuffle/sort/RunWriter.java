package dev.annoop.runtime.internal.shuffle.sort;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.spi.Bytes;
import java.io.Closeable;
import java.io.IOException;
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

/** Writes a sorted file of map output as Hadoop's IFile, partition by partition. */
public final class RunWriter implements Closeable {
  private static final int BLOCK = 64 * 1024;

  public final SpillRecord index;
  public long records;
  public int largestRecord;

  private final JobConf job;
  private final Path path;
  private final @Nullable CompressionCodec codec;
  private final FSDataOutputStream file;
  private final Bytes block = new Bytes();

  // The current partition.
  private int partition;
  private long start;
  private FSDataOutputStream encrypted;
  private IFile.@Nullable Writer<Object, Object> writer;
  private long written;

  public RunWriter(
      JobConf job, FileSystem disk, Path path, @Nullable CompressionCodec codec, int partitions)
      throws IOException {
    this.job = job;
    this.path = path;
    this.codec = codec;
    index = new SpillRecord(partitions);
    file = disk.create(path);
    encrypted = file;
  }

  public void startPartition() throws IOException {
    start = file.getPos();
    encrypted = IntermediateEncryptedStream.wrapIfNecessary(job, file, false, path);
    writer = new IFile.Writer<>(job, encrypted, null, null, codec, null);
    written = 0;
  }

  void add(RunReader run) throws IOException {
    add(run.buffer, run.key, run.keyLength, run.buffer, run.key + run.keyLength, run.valueLength);
  }

  public void add(Bytes key, Bytes value) throws IOException {
    add(key.array, 0, key.length, value.array, 0, value.length);
  }

  void add(byte[] key, int keyStart, int keyLength, byte[] value, int valueStart, int valueLength)
      throws IOException {
    block.writeLength(keyLength);
    block.writeLength(valueLength);
    append(key, keyStart, keyLength);
    append(value, valueStart, valueLength);
    records++;
    largestRecord = Math.max(largestRecord, keyLength + valueLength);
    if (block.length >= BLOCK) {
      flush();
    }
  }

  private void append(byte[] bytes, int start, int length) throws IOException {
    if (length < BLOCK) {
      block.write(bytes, start, length);
    } else {
      // The heap may have no room for one more copy.
      flush();
      send(bytes, start, length);
    }
  }

  public void addAll(MemoryRun sorted) throws IOException {
    RunReader run = sorted.open();
    while (run.next()) {
      add(run);
    }
  }

  private void flush() throws IOException {
    send(block.array, 0, block.length);
    block.length = 0;
  }

  private void send(byte[] bytes, int start, int length) throws IOException {
    requireNonNull(writer).getOutputStream().write(bytes, start, length);
    written += length;
  }

  public void endPartition() throws IOException {
    flush();
    IFile.Writer<Object, Object> ended = requireNonNull(writer);
    ended.close();
    if (encrypted != file) {
      encrypted.close();
    }
    int padding = CryptoUtils.cryptoPadding(job);
    index.putIndex(
        new IndexRecord(
            start, written + ended.getRawLength() + padding, ended.getCompressedLength() + padding),
        partition++);
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
