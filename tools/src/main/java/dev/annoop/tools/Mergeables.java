package dev.annoop.tools;

import static java.util.Objects.requireNonNull;

import dev.annoop.Dialect;
import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.format.Formats;
import dev.annoop.runtime.internal.format.TextRecords;
import dev.annoop.runtime.internal.input.codec.Codec;
import dev.annoop.runtime.internal.input.codec.Codecs;
import dev.annoop.runtime.internal.spi.Bytes;
import dev.annoop.runtime.internal.spi.Classes;
import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.Streams;
import dev.annoop.runtime.internal.spi.format.FileFormat;
import dev.annoop.runtime.internal.spi.format.FormatDetection;
import dev.annoop.runtime.internal.spi.format.Mergeable;
import dev.annoop.runtime.internal.spi.format.StoredFile;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Tells a file's format by its first bytes, whatever its name says. */
final class Mergeables {
  /** Holds the name of the {@link Dialect} that the user has stated for delimited text. */
  private static final String DIALECT_KEY = "annoop.compact.dialect";

  private final Map<RowFormat, FileFormat> formats = new EnumMap<>(RowFormat.class);
  private final Bytes text = new Bytes();
  private final Codecs codecs;
  private final boolean header;
  private final @Nullable Dialect dialect;

  Mergeables(Configuration conf) throws IOException {
    for (RowFormat format : RowFormat.values()) {
      formats.put(format, Formats.of(format, conf));
    }
    codecs = new Codecs(conf, true);
    header = conf.getBoolean(MergeJob.HEADER_KEY, false);
    String stated = conf.get(DIALECT_KEY);
    dialect = stated == null ? null : Dialect.valueOf(stated);
  }

  /** The settings that tell the tasks of the dialect that the user has typed, if any. */
  static Configuration withDialect(Configuration conf, Optional<String> typed) throws Refusal {
    if (!typed.isPresent()) {
      return conf;
    }
    Configuration copy = Classes.copy(conf);
    try {
      copy.setEnum(DIALECT_KEY, Dialect.valueOf(typed.get().toUpperCase(Locale.ROOT)));
    } catch (IllegalArgumentException e) {
      throw new Refusal(Escapes.show(typed.get()) + " is no dialect. See --help.", e);
    }
    return copy;
  }

  /** Null for a file that must be left as it is. Any other must be added before the next opens. */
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
    return Batches.mayBeText(suffix)
        ? TextRecords.mergeable(
            file,
            codecOf(suffix),
            ByteBuffer.wrap(start).getInt(),
            specOf(suffix),
            FormatDetection.textBy(suffix) == RowFormat.CSV,
            text)
        : null;
  }

  /**
   * The size of a file that has just been merged, or -1 if it cannot be opened.
   *
   * @param header that of its parts, which for text is not looked for again
   */
  long sizeOf(StoredFile merged, String suffix, long header) throws IOException {
    if (header >= 0) {
      return TextRecords.sizeAfter((int) header, merged, codecOf(suffix));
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
    if (!Batches.mayHaveHeader(suffix) || (named == null && !header && dialect == null)) {
      return null;
    }
    RowSpec spec = new RowSpec(named == null ? RowFormat.CSV : named, Object[].class, "", header);
    return dialect == null ? spec : spec.withDialect(dialect);
  }
}
