package dev.annoop.runtime.internal.avro;

import dev.annoop.runtime.internal.spi.format.FileMerger;
import dev.annoop.runtime.internal.spi.format.Mergeable;
import dev.annoop.runtime.internal.spi.format.StoredFile;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.hadoop.io.IOUtils;

/**
 * An Avro file to be merged with those of the same header. Their blocks are copied as they are
 * stored.
 */
final class AvroMerge implements Mergeable {
  private final AvroBlocks blocks;
  private final byte[] header;

  AvroMerge(StoredFile file) throws IOException {
    header = new byte[Math.toIntExact(new AvroBlocks(file).position)];
    file.in.readFully(0, header);
    blocks = new AvroBlocks(file);
  }

  @Override
  public String kind() {
    return blocks.metadata.toString();
  }

  @Override
  public long size() throws IOException {
    return copyTo(new IOUtils.NullOutputStream(), blocks.mark);
  }

  private long copyTo(OutputStream out, byte[] mark) throws IOException {
    BinaryEncoder encoder = EncoderFactory.get().directBinaryEncoder(out, null);
    long records = 0;
    for (byte[] block; (block = blocks.nextStored()) != null; records += blocks.records) {
      // The library's reader takes an empty block for the end of the file.
      if (blocks.records > 0) {
        encoder.writeLong(blocks.records);
        encoder.writeBytes(block);
        encoder.writeFixed(mark);
      }
    }
    return records;
  }

  @Override
  public FileMerger startMerge(OutputStream out) throws IOException {
    byte[] mark = blocks.mark;
    out.write(header);
    return new FileMerger() {
      @Override
      public long add(Mergeable file) throws IOException {
        return ((AvroMerge) file).copyTo(out, mark);
      }

      @Override
      public void close() throws IOException {
        out.close();
      }
    };
  }
}
