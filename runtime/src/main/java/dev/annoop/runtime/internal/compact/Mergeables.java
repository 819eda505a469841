package dev.annoop.runtime.internal.compact;

import static java.util.Objects.requireNonNull;

import dev.annoop.Dialect;
import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.compression.Codec;
import dev.annoop.runtime.internal.compression.Codecs;
import dev.annoop.runtime.internal.format.Formats;
import dev.annoop.runtime.internal.spi.Bytes;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.Streams;
import dev.annoop.runtime.internal.spi.format.FileFormat;
import dev.annoop.runtime.internal.spi.format.FormatDetection;
import dev.annoop.runtime.internal.spi.format.Mergeable;
import dev.annoop.runtime.internal.spi.format.StoredFile;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.EnumMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Opens files to be merged. Their first bytes decide their format, whatever their names say. */
final class Mergeables {
  /** A longer file of text is read twice. */
  private static final long MOST_HELD = 64 * Sizes.MB;

  private final Map<RowFormat, FileFormat> formats = new EnumMap<>(RowFormat.class);
  private final Bytes buffer = new Bytes();
  private final Codecs codecs;
  private final boolean header;
  private final @Nullable Dialect dialect;

  Mergeables(Configuration conf) throws IOException {
    for (RowFormat format : RowFormat.values()) {
      formats.put(format, Formats.of(format, conf));
    }
    codecs = new Codecs(conf, true);
    header = conf.getBoolean(MergeTask.HEADER_KEY, false);
    String stated = conf.get(MergeTask.DIALECT_KEY, "");
    dialect = stated.isEmpty() ? null : Dialect.valueOf(stated);
  }

  /**
   * Returns null for a file that must be left as it is. Any other file must be merged before the
   * next is opened, since they share a buffer.
   */
  @Nullable Mergeable open(StoredFile file, String suffix) throws IOException {
    byte[] start = new byte[FormatDetection.MARK_LENGTH];
    Streams.fill(file.in, start, 0);
    file.in.seek(0);
    RowFormat binary = FormatDetection.binaryBy(start);
    if (binary != null) {
      return requireNonNull(formats.get(binary)).merging().open(file);
    }
    if (FormatDetection.isSequenceFile(start)) {
      // Older versions have another header.
      return start[3] == 6 ? new SequenceMerge(file) : null;
    }
    if (!BatchPlanner.mayBeText(suffix)) {
      return null;
    }
    int mostHeld = (int) Math.min(MOST_HELD, file.largestBlock() / 4);
    MergeableText text = new MergeableText(file, codecOf(suffix), buffer, mostHeld);
    return TextMerge.of(
        text,
        ByteBuffer.wrap(start).getInt(),
        specOf(suffix),
        FormatDetection.textBy(suffix) == RowFormat.CSV);
  }

  /**
   * The size of a file that has just been merged, or -1 if it cannot be opened.
   *
   * @param header the length of the header that its origins share, or -1 if it is not text
   */
  long sizeOf(StoredFile merged, String suffix, long header) throws IOException {
    if (header >= 0) {
      MergeableText text = new MergeableText(merged, codecOf(suffix), new Bytes(), 0);
      return text.length < header ? -1 : text.copyTo(new IOUtils.NullOutputStream(), (int) header);
    }
    Mergeable file = open(merged, suffix);
    return file == null ? -1 : file.size();
  }

  private @Nullable Codec codecOf(String suffix) {
    return codecs.forFile(suffix.isEmpty() ? "plain" : suffix);
  }

  /** Null for lines that neither their name nor an option shows to be rows. */
  private @Nullable RowSpec specOf(String suffix) {
    RowFormat named = FormatDetection.textBy(suffix);
    if (named == RowFormat.JSON) {
      return new RowSpec(named, Object[].class, "", false);
    }
    if (suffix.matches("(?i).*\\.log(\\..*)?") || (named == null && !header && dialect == null)) {
      return null;
    }
    RowSpec spec = new RowSpec(named == null ? RowFormat.CSV : named, Object[].class, "", header);
    return dialect == null ? spec : spec.withDialect(dialect);
  }
}
