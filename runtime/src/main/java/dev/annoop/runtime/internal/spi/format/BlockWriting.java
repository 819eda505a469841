package dev.annoop.runtime.internal.spi.format;

import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.internal.spi.row.RowWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The writing of a format that compresses its own blocks, by default with Snappy. */
public abstract class BlockWriting implements FormatWriting {
  private final String format;
  private final List<String> codecs;

  /**
   * @param format the format's name in messages
   * @param codecs some of snappy, zstd, lz4, bzip2, and either gzip or deflate
   */
  protected BlockWriting(String format, String... codecs) {
    this.format = format;
    this.codecs = Arrays.asList(codecs);
  }

  /** Starts a file with one of the format's codecs, or with {@code none}. */
  protected abstract RowWriter writer(OutputStream out, DataType row, String codec, Heap heap)
      throws IOException;

  @Override
  public final RowWriter writer(
      OutputStream out, RowSpec spec, DataType row, @Nullable String codec, Heap heap)
      throws IOException {
    return writer(out, row, codec == null ? "snappy" : named(codec), heap);
  }

  @Override
  public final void checkCodec(String codec) throws Refusal {
    named(codec);
  }

  /** The format's own name for a codec. */
  protected final String named(String codecClass) throws Refusal {
    String name = codecClass.replaceAll(".*\\.|Codec$", "").toLowerCase(Locale.ROOT);
    if (codecClass.isEmpty() || name.equals("none")) {
      return "none";
    }
    for (String codec : codecs) {
      if (name.matches(hadoopsNames(codec))) {
        return codec;
      }
    }
    throw Refusal.of(
        "%s has no codec %s. Use %s or none.", format, name, String.join(", ", codecs));
  }

  private static String hadoopsNames(String codec) {
    return codec.matches("gzip|deflate")
        ? "gzip|deflate|default"
        : codec.replace("zstd", "zstd|zstandard");
  }
}
