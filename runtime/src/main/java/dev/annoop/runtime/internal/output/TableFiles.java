package dev.annoop.runtime.internal.output;

import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.format.Formats;
import dev.annoop.runtime.internal.format.PartitionFolders;
import dev.annoop.runtime.internal.input.bytes.FileBytes;
import dev.annoop.runtime.internal.settings.OutputSpec;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.Streams;
import dev.annoop.runtime.internal.spi.format.FileFormat;
import dev.annoop.runtime.internal.spi.format.FormatDetection;
import dev.annoop.runtime.internal.spi.format.SchemaConflicts;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.jspecify.annotations.Nullable;

/** Tells from a table's files, the latest first, whether a job's output could stand beside them. */
final class TableFiles {
  private static final String TEXT = "text";
  private static final String SEQUENCE = "SequenceFile";

  /** The id that Annoop or Spark puts in the names of one run's files, which have one schema. */
  private static final Pattern RUN =
      Pattern.compile("[0-9a-f]{19}(?=-[mr]-)|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");

  private final Path table;
  private final OutputSpec output;
  private final Configuration conf;
  private final Set<String> runsSeen = new HashSet<>();

  /** The job's columns that no file so far has had. Null before the first file. */
  private @Nullable Set<String> unmet;

  TableFiles(Path table, OutputSpec output, Configuration conf) {
    this.table = table;
    this.output = output;
    this.conf = conf;
  }

  /** Whether no further file could show a conflict. */
  boolean isSettled() {
    return unmet != null && unmet.isEmpty();
  }

  /** Refuses a file that conflicts with the output. */
  void check(FileStatus file) throws IOException {
    String name = file.getPath().getName();
    Matcher run = RUN.matcher(name);
    if (run.find() && !runsSeen.add(run.group())) {
      return;
    }
    String ours = ownFormat();
    if (ours == null) {
      unmet = Collections.emptySet();
      return;
    }
    Piece piece = Piece.whole(file.getPath().toString(), file.getLen());
    try (PieceBytes bytes =
        new FileBytes(conf, Collections.singletonList(piece), new byte[0], true)) {
      String theirs = format(name, piece, bytes);
      RowSpec rows = output.rows;
      // Hive gives its text files no suffix.
      if (!theirs.equals(ours) && !(theirs.equals(TEXT) && rows != null && !rows.isBinary())) {
        refuseIfLatest(name, "the format is " + theirs + ", and this job writes " + ours);
      } else if (rows == null) {
        unmet = Collections.emptySet();
      } else {
        checkColumns(name, piece, bytes, rows);
      }
    } catch (FileNotFoundException e) {
      // Another run has just replaced it.
    }
  }

  private void checkColumns(String name, Piece piece, PieceBytes bytes, RowSpec rows)
      throws IOException {
    PartitionFolders folders = PartitionFolders.of(output);
    FileFormat format = Formats.of(rows.format, conf);
    DataType row = folders == null ? DataType.ofRow(rows.type) : folders.stored();
    SchemaConflicts found = format.schemas().conflicts(rows, row, piece, bytes);
    if (found.mismatch != null) {
      refuseIfLatest(name, found.mismatch);
    }
    for (Map.Entry<String, String> conflict : found.conflicts.entrySet()) {
      if (unmet == null || unmet.contains(conflict.getKey())) {
        throw refusal(name, conflict.getValue());
      }
    }
    if (unmet == null || unmet.retainAll(found.lacking)) {
      unmet = unmet == null ? found.lacking : unmet;
      bytes.closePiece();
      format.writing(conf).storeLike(piece, bytes);
    }
  }

  /** An earlier file is looked at only for the columns that the later ones lack. */
  private void refuseIfLatest(String name, String fault) throws Refusal {
    if (unmet == null) {
      throw refusal(name, fault);
    }
  }

  private Refusal refusal(String name, String fault) {
    return Refusal.of("Cannot append to %s: in %s, %s.", UserPaths.display(table), name, fault);
  }

  /** Null for an output format of the user's. */
  private @Nullable String ownFormat() {
    if (output.rows != null) {
      return output.rows.format.name();
    }
    if (output.format == TextOutputFormat.class) {
      return TEXT;
    }
    return output.format == SequenceFileOutputFormat.class ? SEQUENCE : null;
  }

  private static String format(String name, Piece piece, PieceBytes bytes) throws IOException {
    byte[] head = new byte[FormatDetection.MARK_LENGTH];
    Streams.fill(bytes.openAt(piece, 0), head, 0);
    bytes.closePiece();
    RowFormat named = FormatDetection.textBy(name);
    RowFormat rows = named == null ? FormatDetection.binaryBy(head) : named;
    if (rows != null) {
      return rows.name();
    }
    return FormatDetection.isSequenceFile(head) ? SEQUENCE : TEXT;
  }
}
