package dev.annoop.tools;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.format.FileFormat;
import dev.annoop.runtime.internal.format.StoredFile;
import dev.annoop.runtime.internal.source.Codecs;
import dev.annoop.runtime.internal.source.Streams;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Tells a file's format by its first bytes, whatever its name says. */
final class Kinds {
  private final FileFormat parquet;
  private final FileFormat avro;
  private final Codecs codecs;
  private final boolean header;

  Kinds(Configuration conf) throws IOException {
    parquet = FileFormat.of(RowFormat.PARQUET, conf);
    avro = FileFormat.of(RowFormat.AVRO, conf);
    codecs = new Codecs(conf, true);
    header = conf.getBoolean(MergeJob.HEADER_KEY, false);
  }

  /** Null for a file that must be left as it is. */
  FileFormat.@Nullable Mergeable open(StoredFile file, String suffix) throws IOException {
    byte[] start = new byte[Integer.BYTES];
    Streams.fill(file.in, start, 0);
    file.in.seek(0);
    switch (new String(start, ISO_8859_1)) {
      case "PAR1":
        return parquet.mergeable(file);
      case "Obj\1":
        return avro.mergeable(file);
      case "SEQ\6":
        return new SequenceMerge(file);
      default:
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
}
