package dev.annoop.runtime.internal.compact;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.annoop.runtime.internal.spi.format.FileMerger;
import dev.annoop.runtime.internal.spi.format.Mergeable;
import dev.annoop.runtime.internal.spi.format.StoredFile;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.WritableUtils;

/**
 * A SequenceFile, to be merged with those of the same header. Its bytes are copied, so its classes
 * and its codec are not needed.
 */
final class SequenceMerge implements Mergeable {
  private static final int SYNC_ESCAPE = -1;
  private static final int SYNC_SIZE = 16;

  /** A block has the keys' lengths, the keys, the values' lengths and the values. */
  private static final int BLOCK_PARTS = 4;

  private final DataInputStream in;

  /** The bytes before the first sync marker. */
  private final ByteArrayOutputStream headerBytes = new ByteArrayOutputStream();

  private final byte[] sync = new byte[SYNC_SIZE];
  private final byte[] buffer = new byte[8192];
  private final boolean inBlocks;

  SequenceMerge(StoredFile file) throws IOException {
    in = new DataInputStream(new BufferedInputStream(file.in));
    DataOutputStream header = new DataOutputStream(headerBytes);
    header.writeInt(in.readInt());
    copyPart(header);
    copyPart(header);
    boolean compressed = in.readBoolean();
    inBlocks = in.readBoolean();
    header.writeBoolean(compressed);
    header.writeBoolean(inBlocks);
    if (compressed) {
      copyPart(header);
    }
    SequenceFile.Metadata metadata = new SequenceFile.Metadata();
    metadata.readFields(in);
    metadata.write(header);
    in.readFully(sync);
  }

  /** Copies bytes that follow their length. */
  private void copyPart(DataOutputStream out) throws IOException {
    int length = WritableUtils.readVInt(in);
    WritableUtils.writeVInt(out, length);
    copyBytes(length, out);
  }

  /** Hadoop's {@code IOUtils.copyBytes} would pass over an early end of the file. */
  private void copyBytes(long length, OutputStream out) throws IOException {
    for (long left = length; left > 0; ) {
      int count = in.read(buffer, 0, (int) Math.min(left, buffer.length));
      if (count < 0) {
        throw new IOException("the SequenceFile is cut short");
      }
      out.write(buffer, 0, count);
      left -= count;
    }
  }

  @Override
  public String kind() {
    return new String(headerBytes.toByteArray(), ISO_8859_1);
  }

  @Override
  public long size() throws IOException {
    return copyTo(new Copy(new IOUtils.NullOutputStream(), sync));
  }

  private long copyTo(Copy copy) throws IOException {
    long records = 0;
    for (in.mark(1); in.read() >= 0; in.mark(1)) {
      in.reset();
      int length = in.readInt();
      if (length == SYNC_ESCAPE) {
        checkSync();
      } else if (length < 0 || inBlocks) {
        throw damaged();
      }
      if (inBlocks) {
        records += copyBlock(copy);
      } else if (length != SYNC_ESCAPE) {
        copyRecord(length, copy);
        records++;
      }
    }
    return records;
  }

  private void checkSync() throws IOException {
    byte[] found = new byte[SYNC_SIZE];
    in.readFully(found);
    if (!Arrays.equals(found, sync)) {
      throw damaged();
    }
  }

  private static IOException damaged() {
    return new IOException("the SequenceFile is damaged");
  }

  private int copyBlock(Copy copy) throws IOException {
    int records = WritableUtils.readVInt(in);
    copy.sync();
    WritableUtils.writeVInt(copy.out, records);
    for (int part = 0; part < BLOCK_PARTS; part++) {
      copyPart(copy.out);
    }
    return records;
  }

  private void copyRecord(int length, Copy copy) throws IOException {
    if (copy.out.getPos() - copy.lastSync >= SequenceFile.SYNC_INTERVAL) {
      copy.sync();
    }
    copy.out.writeInt(length);
    // The key's length comes first.
    copyBytes((long) Integer.BYTES + length, copy.out);
  }

  @Override
  public FileMerger startMerge(OutputStream out) throws IOException {
    Copy copy = new Copy(out, sync);
    headerBytes.writeTo(copy.out);
    copy.out.write(sync);
    return copy;
  }

  private static final class Copy implements FileMerger {
    final FSDataOutputStream out;
    private final byte[] sync;
    long lastSync;

    Copy(OutputStream out, byte[] sync) {
      this.out = new FSDataOutputStream(out, null);
      this.sync = sync;
    }

    void sync() throws IOException {
      lastSync = out.getPos();
      out.writeInt(SYNC_ESCAPE);
      out.write(sync);
    }

    @Override
    public long add(Mergeable file) throws IOException {
      return ((SequenceMerge) file).copyTo(this);
    }

    @Override
    public void close() throws IOException {
      out.close();
    }
  }
}
