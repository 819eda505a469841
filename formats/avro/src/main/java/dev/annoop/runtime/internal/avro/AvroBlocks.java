package dev.annoop.runtime.internal.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.annoop.runtime.internal.spi.Classes;
import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.Streams;
import dev.annoop.runtime.internal.spi.format.StoredFile;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileConstants;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.jspecify.annotations.Nullable;
import org.tukaani.xz.XZInputStream;
import org.xerial.snappy.Snappy;

/**
 * The blocks of a container file that start in one range of it. The library's own reader inflates a
 * block to any size, and takes an empty or a cut block for the end of the file.
 */
final class AvroBlocks {
  private final StoredFile file;
  final Map<String, String> metadata = new TreeMap<>();
  final byte[] mark = new byte[DataFileConstants.SYNC_SIZE];
  private final String codec;
  private DataInputStream in;

  /** The offset at which {@link #in} is. */
  long position;

  // The current block.
  long records;
  byte[] bytes = {};

  AvroBlocks(StoredFile file) throws IOException {
    this.file = file;
    in = streamAt(0);
    if (!Arrays.equals(fixed(DataFileConstants.MAGIC.length), DataFileConstants.MAGIC)) {
      throw new IOException("it is not an Avro file");
    }
    for (long left = mapCount(); left > 0; left = left > 1 ? left - 1 : mapCount()) {
      metadata.put(new String(fixed(number()), UTF_8), new String(fixed(number()), UTF_8));
    }
    System.arraycopy(fixed(mark.length), 0, mark, 0, mark.length);
    codec = metadata.getOrDefault(DataFileConstants.CODEC, DataFileConstants.NULL_CODEC);
    if (file.start > position - mark.length) {
      seekMark();
    }
  }

  Schema schema() throws IOException {
    try {
      return new Schema.Parser()
          .setValidate(false)
          .setValidateDefaults(false)
          .parse(String.valueOf(metadata.get(DataFileConstants.SCHEMA)));
    } catch (AvroRuntimeException e) {
      throw new IOException("the Avro file's schema is damaged", e);
    }
  }

  private DataInputStream streamAt(long offset) throws IOException {
    file.in.seek(offset);
    position = offset;
    return new DataInputStream(new BufferedInputStream(file.in));
  }

  private long number() throws IOException {
    long zigzag = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      byte next = fixed(1)[0];
      zigzag |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return (zigzag >>> 1) ^ -(zigzag & 1);
      }
    }
    throw damaged();
  }

  /** A negative count has the entries' size in bytes after it. */
  private long mapCount() throws IOException {
    long count = number();
    if (count < 0) {
      number();
    }
    return Math.abs(count);
  }

  private byte[] fixed(long length) throws IOException {
    if (length < 0) {
      throw damaged();
    }
    if (length > file.length - position) {
      throw new IOException("the Avro file is cut short");
    }
    if (length > file.largestBlock()) {
      throw file.tooLarge("block");
    }
    byte[] read = new byte[(int) length];
    in.readFully(read);
    position += length;
    return read;
  }

  /** Moves past the first mark that starts in the range, or to the end of the file. */
  private void seekMark() throws IOException {
    in = streamAt(file.start);
    ByteBuffer wanted = ByteBuffer.wrap(mark);
    long high = 0;
    long low = 0;
    while (position < file.length
        && (position - file.start < mark.length
            || high != wanted.getLong(0)
            || low != wanted.getLong(Long.BYTES))) {
      high = high << 8 | low >>> 56;
      low = low << 8 | in.readUnsignedByte();
      position++;
    }
  }

  /** A block belongs to the range in which the mark before it starts. */
  boolean next() throws IOException {
    byte[] stored = nextStored();
    if (stored != null) {
      bytes = stored.length == 0 ? stored : decompress(stored);
    }
    return stored != null;
  }

  /** The next block as the file has it, or null at the end. */
  byte @Nullable [] nextStored() throws IOException {
    if (position >= file.length || position - mark.length >= file.end) {
      return null;
    }
    records = number();
    byte[] stored = fixed(number());
    if (records < 0 || !Arrays.equals(fixed(mark.length), mark)) {
      throw damaged();
    }
    return stored;
  }

  private byte[] decompress(byte[] stored) throws IOException {
    InputStream packed = new ByteArrayInputStream(stored);
    // The casts are erased, so that the verifier loads no codec that the file does not use.
    switch (codec) {
      case DataFileConstants.NULL_CODEC:
        return stored;
      case DataFileConstants.SNAPPY_CODEC:
        return fromSnappy(stored);
      case DataFileConstants.DEFLATE_CODEC:
        Inflater inflater = new Inflater(true);
        try {
          return readAll(new InflaterInputStream(packed, inflater), stored);
        } finally {
          inflater.end();
        }
      case DataFileConstants.ZSTANDARD_CODEC:
        return readAll(
            Classes.erased(new ZstdInputStreamNoFinalizer(packed).setLongMax(31)), stored);
      case DataFileConstants.BZIP2_CODEC:
        return readAll(Classes.erased(new BZip2CompressorInputStream(packed, true)), stored);
      case DataFileConstants.XZ_CODEC:
        int mostKilobytes =
            (int) Math.min(Integer.MAX_VALUE, Heap.ofThisProcess().bytes / 2 / Sizes.KB);
        return readAll(Classes.erased(new XZInputStream(packed, mostKilobytes)), stored);
      default:
        throw new FatalException(
            "its codec " + Escapes.show(codec) + " is not one that Annoop reads.");
    }
  }

  private byte[] readAll(InputStream stream, byte[] stored) throws IOException {
    try (InputStream closing = stream) {
      byte[] plain = Streams.readAll(closing, 4L * stored.length, file.largestBlock());
      if (plain == null) {
        throw file.tooLarge("block");
      }
      return plain;
    }
  }

  /** A checksum of the plain bytes follows the compressed ones. */
  private byte[] fromSnappy(byte[] stored) throws IOException {
    int length = stored.length - Integer.BYTES;
    if (length < 0 || !Snappy.isValidCompressedBuffer(stored, 0, length)) {
      throw damaged();
    }
    if (Integer.toUnsignedLong(Snappy.uncompressedLength(stored, 0, length))
        > file.largestBlock()) {
      throw file.tooLarge("block");
    }
    byte[] plain = new byte[Snappy.uncompressedLength(stored, 0, length)];
    Snappy.uncompress(stored, 0, length, plain, 0);
    CRC32 sum = new CRC32();
    sum.update(plain, 0, plain.length);
    if ((int) sum.getValue() != ByteBuffer.wrap(stored).getInt(length)) {
      throw damaged();
    }
    return plain;
  }

  static IOException damaged() {
    return new IOException("the Avro file is damaged");
  }
}
