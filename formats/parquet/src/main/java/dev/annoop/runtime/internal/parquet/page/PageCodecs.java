package dev.annoop.runtime.internal.parquet.page;

import com.github.luben.zstd.Zstd;
import dev.annoop.runtime.internal.spi.Bytes;
import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.Streams;
import dev.annoop.runtime.internal.spi.format.StoredFile;
import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.brotli.dec.BrotliInputStream;
import org.xerial.snappy.Snappy;

/**
 * Compresses and decompresses pages. The library's own factory needs Hadoop's codecs, has none for
 * Brotli, and gives a page as much memory as its header asks for.
 */
public final class PageCodecs implements CompressionCodecFactory {
  /** Hadoop's LZ4 decompressor has 256 KB for a frame, both as it is stored and as it is plain. */
  private static final int HADOOPS_FRAME = 250 * 1024;

  private final StoredFile file;
  private final PageBuffers buffers;

  public PageCodecs(StoredFile file, PageBuffers buffers) {
    this.file = file;
    this.buffers = buffers;
  }

  @Override
  public BytesInputCompressor getCompressor(CompressionCodecName codec) {
    return compressor(codec);
  }

  public static BytesInputCompressor compressor(CompressionCodecName codec) {
    return new BytesInputCompressor() {
      @Override
      public BytesInput compress(BytesInput page) throws IOException {
        if (codec == CompressionCodecName.UNCOMPRESSED) {
          return page;
        }
        Bytes plain = new Bytes();
        plain.reserve(Math.toIntExact(page.size()));
        page.writeAllTo(plain);
        return encode(codec, plain.array, plain.length);
      }

      @Override
      public CompressionCodecName getCodecName() {
        return codec;
      }

      @Override
      public void release() {}
    };
  }

  private static BytesInput encode(CompressionCodecName codec, byte[] plain, int length)
      throws IOException {
    Bytes stored = new Bytes();
    if (codec == CompressionCodecName.SNAPPY) {
      stored.reserve(Snappy.maxCompressedLength(length));
      stored.length = Snappy.compress(plain, 0, length, stored.array, 0);
    } else if (codec == CompressionCodecName.LZ4_RAW) {
      Lz4Compressor lz4 = new Lz4Compressor();
      stored.reserve(lz4.maxCompressedLength(length));
      stored.length = lz4.compress(plain, 0, length, stored.array, 0, stored.array.length);
    } else if (codec == CompressionCodecName.LZ4) {
      for (int from = 0; from < length; from += HADOOPS_FRAME) {
        byte[] frame = Arrays.copyOfRange(plain, from, Math.min(length, from + HADOOPS_FRAME));
        BytesInput chunk = encode(CompressionCodecName.LZ4_RAW, frame, frame.length);
        stored.writeInt(frame.length);
        stored.writeInt((int) chunk.size());
        chunk.writeAllTo(stored);
      }
    } else if (codec == CompressionCodecName.ZSTD) {
      return BytesInput.from(Zstd.compress(Arrays.copyOf(plain, length)));
    } else {
      try (OutputStream gzip = new GZIPOutputStream(stored, 8192)) {
        gzip.write(plain, 0, length);
      }
    }
    return BytesInput.from(stored.array, 0, stored.length);
  }

  /**
   * The library asks for one for each column chunk. Each page takes the place of the one before.
   */
  @Override
  public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
    return new BytesInputDecompressor() {
      private byte[] plain = {};

      @Override
      public BytesInput decompress(BytesInput page, int size) throws IOException {
        if (codec == CompressionCodecName.UNCOMPRESSED) {
          return page;
        }
        if (size > file.largestBlock()) {
          throw file.tooLarge("page");
        }
        ByteBuffer stored = page.toInputStream().slice(Math.toIntExact(page.size())).slice();
        // Packed numbers are read a long at a time.
        plain = buffers.forPage(size + Long.BYTES, plain);
        if (size > 0 && decode(codec, stored, plain, size) != size) {
          throw new IOException("a page has another size than its header says");
        }
        return BytesInput.from(plain, 0, size);
      }

      @Override
      public void decompress(ByteBuffer in, int storedSize, ByteBuffer out, int size) {
        throw new UnsupportedOperationException("Pages are read into the heap.");
      }

      @Override
      public void release() {}
    };
  }

  /** Returns how many bytes the page has. */
  private static long decode(CompressionCodecName codec, ByteBuffer page, byte[] plain, int size)
      throws IOException {
    byte[] stored = page.array();
    int from = page.arrayOffset();
    int length = page.remaining();
    switch (codec) {
      case SNAPPY:
        // The library would write past the end of the array.
        return Snappy.uncompressedLength(stored, from, length) != size
            ? -1
            : Snappy.uncompress(stored, from, length, plain, 0);
      case ZSTD:
        return Zstd.decompressByteArray(plain, 0, size, stored, from, length);
      case GZIP:
        return fill(
            new GZIPInputStream(new ByteArrayInputStream(stored, from, length), 8192), plain);
      case BROTLI:
        return fill(new BrotliInputStream(new ByteArrayInputStream(stored, from, length)), plain);
      case LZ4:
        return hasHadoopsFrames(page.duplicate(), size)
            ? fromHadoopsFrames(page, plain, size)
            : decode(CompressionCodecName.LZ4_RAW, page, plain, size);
      case LZ4_RAW:
        return new Lz4Decompressor().decompress(stored, from, length, plain, 0, size);
      default:
        throw new FatalException("its codec " + codec + " is not one that Annoop reads.");
    }
  }

  /** Reads to the stream's end, where its checksum is. */
  private static int fill(InputStream stream, byte[] plain) throws IOException {
    try (InputStream in = stream) {
      int length = Streams.fill(in, plain, 0);
      return in.read() < 0 ? length : -1;
    }
  }

  /** Some writers have used the same name for LZ4 with no frames. */
  private static boolean hasHadoopsFrames(ByteBuffer in, int size) {
    return in.remaining() > Long.BYTES
        && Integer.toUnsignedLong(in.getInt()) <= size
        && Integer.toUnsignedLong(in.getInt()) <= in.remaining();
  }

  /** A frame is its plain size and then its chunks, each after its own stored size. */
  private static int fromHadoopsFrames(ByteBuffer in, byte[] plain, int size) {
    int length = 0;
    while (in.hasRemaining()) {
      for (int end = length + in.getInt(); length < end; ) {
        int chunk = in.getInt();
        length +=
            new Lz4Decompressor()
                .decompress(
                    in.array(),
                    in.arrayOffset() + in.position(),
                    chunk,
                    plain,
                    length,
                    size - length);
        in.position(in.position() + chunk);
      }
    }
    return length;
  }

  @Override
  public void release() {}
}
