package dev.annoop.runtime.internal.output;

import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.format.DataType;
import dev.annoop.runtime.internal.format.FileFormat;
import dev.annoop.runtime.internal.format.PartitionFolders;
import dev.annoop.runtime.internal.model.OutputSpec;
import dev.annoop.runtime.internal.source.Piece;
import dev.annoop.runtime.internal.source.PieceBytes;
import dev.annoop.runtime.internal.source.Streams;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Collections;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;

/** Tells from one of a table's files whether a job's output could stand beside it. */
final class TableFile {
  private static final String TEXT = "text";
  private static final String SEQUENCE = "SequenceFile";

  private TableFile() {}

  /** Why the file cannot stand beside the output, if so. */
  static Optional<String> clash(FileStatus file, OutputSpec output, Configuration conf)
      throws IOException {
    String ours =
        output.rows != null
            ? output.rows.format.name()
            : output.format == TextOutputFormat.class
                ? TEXT
                : output.format == SequenceFileOutputFormat.class ? SEQUENCE : null;
    if (ours == null) {
      return Optional.empty();
    }
    Piece piece = Piece.chunk(file.getPath().toString(), 0, file.getLen(), file.getLen());
    try (PieceBytes bytes =
        new PieceBytes(conf, Collections.singletonList(piece), new byte[0], true)) {
      String theirs = format(file.getPath().getName(), piece, bytes);
      // Hive gives its text files no suffix.
      if (!theirs.equals(ours)
          && !(theirs.equals(TEXT) && output.rows != null && !output.rows.isBinary())) {
        return Optional.of("the format is " + theirs + ", and this job writes " + ours);
      }
      if (output.rows == null) {
        return Optional.empty();
      }
      PartitionFolders folders = PartitionFolders.of(output);
      FileFormat format = FileFormat.of(output.rows.format, conf);
      format.storeLike(piece, bytes, conf);
      bytes.closePiece();
      return format.clash(
          piece,
          bytes,
          output.rows,
          folders == null ? DataType.ofRow(output.rows.type) : folders.stored());
    } catch (FileNotFoundException e) {
      // Another run has just replaced it.
      return Optional.empty();
    }
  }

  private static String format(String name, Piece piece, PieceBytes bytes) throws IOException {
    byte[] head = new byte[FileFormat.MARK_LENGTH];
    Streams.fill(bytes.openAt(piece, 0), head, 0);
    bytes.closePiece();
    RowFormat named = FileFormat.textBy(name);
    RowFormat rows = named == null ? FileFormat.binaryBy(head) : named;
    return rows != null ? rows.name() : FileFormat.isSequenceFile(head) ? SEQUENCE : TEXT;
  }
}
