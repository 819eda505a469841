package dev.annoop.tools;

import static java.util.Objects.requireNonNull;

import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.format.FileFormat;
import dev.annoop.runtime.internal.format.StoredFile;
import dev.annoop.runtime.internal.source.Codecs;
import dev.annoop.runtime.internal.source.Streams;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.EnumMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Tells a file's format by its first bytes, whatever its name says. */
final class Mergeables {
  private final Map<RowFormat, FileFormat> formats = new EnumMap<>(RowFormat.class);
  private final Codecs codecs;
  private final boolean header;

  Mergeables(Configuration conf) throws IOException {
    for (RowFormat format : RowFormat.values()) {
      formats.put(format, FileFormat.of(format, conf));
    }
    codecs = new Codecs(conf, true);
    header = conf.getBoolean(MergeJob.HEADER_KEY, false);
  }

  /** Null for a file that must be left as it is. */
  FileFormat.@Nullable Mergeable open(StoredFile file, String suffix) throws IOException {
    byte[] start = new byte[FileFormat.MARK_LENGTH];
    Streams.fill(file.in, start, 0);
    file.in.seek(0);
    RowFormat binary = FileFormat.binaryBy(start);
    if (binary != null) {
      return requireNonNull(formats.get(binary)).mergeable(file);
    }
    if (FileFormat.isSequenceFile(start)) {
      // Older versions have another header.
      return start[3] == 6 ? new SequenceMerge(file) : null;
    }
    return Batches.mayBeText(suffix)
        ? TextMerge.of(
            file,
            suffix,
            codecs.forFile(suffix.isEmpty() ? "plain" : suffix),
            ByteBuffer.wrap(start).getInt(),
            header)
        : null;
  }
}
