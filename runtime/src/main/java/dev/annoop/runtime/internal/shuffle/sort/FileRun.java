package dev.annoop.runtime.internal.shuffle.sort;

import dev.annoop.runtime.internal.spi.Sizes;
import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.mapred.IFileInputStream;
import org.apache.hadoop.mapred.IndexRecord;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.CryptoUtils;
import org.jspecify.annotations.Nullable;

/** A sorted run in a file. It is read in large blocks, and its checksum is checked. */
public final class FileRun implements SortedRun {
  /** Two lengths of up to five bytes. */
  private static final int LONGEST_HEADER = 10;

  final Path file;
  private final IndexRecord place;

  public FileRun(Path file, IndexRecord place) {
    this.file = file;
    this.place = place;
  }

  @Override
  public long size() {
    return place.partLength;
  }

  @Override
  public RunReader open(JobConf job, FileSystem disk, @Nullable CompressionCodec codec)
      throws IOException {
    return new Reader(job, disk, codec);
  }

  private final class Reader extends RunReader {
    private final InputStream in;
    private final FSDataInputStream stored;
    private int limit;
    private long left;

    Reader(JobConf job, FileSystem disk, @Nullable CompressionCodec codec) throws IOException {
      long storedLength = place.partLength - CryptoUtils.cryptoPadding(job);
      rawLength = place.rawLength - CryptoUtils.cryptoPadding(job);
      left = rawLength;
      buffer = new byte[(int) Math.min(64 * Sizes.KB, rawLength)];
      stored = disk.open(file);
      try {
        stored.seek(place.startOffset);
        // Only the form with a length decrypts a run that has moved, as one from a failed disk has.
        InputStream plain = CryptoUtils.wrapIfNecessary(job, stored, place.partLength);
        InputStream checked = new IFileInputStream(plain, storedLength, job);
        in = codec == null ? checked : codec.createInputStream(checked);
      } catch (IOException | RuntimeException e) {
        stored.close();
        throw e;
      }
    }

    @Override
    boolean next() throws IOException {
      key += keyLength + valueLength;
      require((int) Math.min(LONGEST_HEADER, limit - key + left));
      keyLength = readLength();
      valueLength = readLength();
      if (keyLength < 0) {
        // Reads the stream to its end, where the checksum is.
        in.close();
        return false;
      }
      require(keyLength + valueLength);
      return true;
    }

    private int readLength() throws IOException {
      int length = WritableComparator.readVInt(buffer, key);
      key += WritableUtils.decodeVIntSize(buffer[key]);
      return length;
    }

    private void require(int count) throws IOException {
      if (limit - key >= count) {
        return;
      }
      if (count > limit - key + left) {
        throw new IOException("A map task's output is damaged.");
      }
      byte[] target = count > buffer.length ? new byte[count] : buffer;
      System.arraycopy(buffer, key, target, 0, limit - key);
      buffer = target;
      limit -= key;
      key = 0;
      int wanted = (int) Math.min(left, buffer.length - limit);
      IOUtils.readFully(in, buffer, limit, wanted);
      limit += wanted;
      left -= wanted;
    }

    @Override
    public void close() throws IOException {
      stored.close();
    }
  }
}
