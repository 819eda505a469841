package dev.annoop.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.annoop.RowFormat;
import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.format.Formats;
import dev.annoop.runtime.internal.format.PartitionFolders;
import dev.annoop.runtime.internal.format.RowDecoder;
import dev.annoop.runtime.internal.hadoop.TaskFailure;
import dev.annoop.runtime.internal.input.SplitReader;
import dev.annoop.runtime.internal.input.bytes.FileFacts;
import dev.annoop.runtime.internal.input.source.Decoder;
import dev.annoop.runtime.internal.settings.SkipLimit;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.format.FileSchema;
import dev.annoop.runtime.internal.spi.format.FormatWriting;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.internal.spi.row.RowWriter;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import dev.annoop.runtime.internal.spi.source.Query;
import dev.annoop.runtime.rows.RowCodec;
import dev.annoop.runtime.rows.RowField;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/** One file, with the schema that it shows. Its rows come from the reader that jobs have. */
final class RowFile {
  /** As messages show it. */
  final String name;

  /** The file, or the copy of an archive's member. */
  final Piece piece;

  final boolean isMember;
  final RowSpec spec;
  final String charset;

  /** The file's own. */
  final List<RowField> columns;

  /** The columns that its folders give, and that it lacks itself. */
  final List<RowField> inFolders = new ArrayList<>();

  /** Of both, those that a field can take. */
  final List<RowField> readable;

  /** The paths of the others, at any depth. */
  final List<String> unreadable = new ArrayList<>();

  private final Configuration conf;

  RowFile(
      String path, Piece piece, PieceBytes bytes, RowSpec spec, String charset, Configuration conf)
      throws IOException {
    this.name = UserPaths.display(path);
    this.piece = piece;
    this.isMember = !path.equals(piece.path);
    RowSpec stated = RowDecoder.inCharset(spec, charset, conf);
    FileSchema schema = Formats.of(spec.format, conf).schemas().read(stated, piece, bytes);
    this.spec = schema.complete(stated);
    this.charset = charset;
    this.conf = conf;

    columns = schema.columns();
    List<RowField> all = new ArrayList<>(columns);
    for (String folder : PartitionFolders.columnsIn(FileFacts.partitionPath(piece))) {
      String key = RowRules.matchKey(folder);
      if (all.stream().noneMatch(own -> !own.rest() && RowRules.matchKey(own.name()).equals(key))) {
        inFolders.add(RowCodec.field(folder, String.class));
        all.add(inFolders.get(inFolders.size() - 1));
      }
    }
    readable = readable(all, "");
  }

  private List<RowField> readable(List<RowField> all, String outer) {
    Map<String, Long> names = all.stream().collect(groupingBy(RowField::name, counting()));
    List<RowField> kept = new ArrayList<>();
    for (RowField column : all) {
      List<RowField> inner = readable(column.inner(), outer + column.name() + ".");
      boolean named = !column.name().isEmpty() && requireNonNull(names.get(column.name())) == 1;
      if (!(named || column.rest())
          || column.classes.contains(Void.class)
          || (column.classes.contains(Object[].class) && inner.isEmpty())) {
        unreadable.add(outer + column.name());
      } else {
        // A copy with no pattern, which only tells a catalogue how the column is stored.
        kept.add(
            RowCodec.field(column.name(), column.classes.toArray(new Class<?>[0]))
                .optional(column.optional())
                .precision(column.precision())
                .scale(column.scale())
                .rest(column.rest())
                .inner(inner));
      }
    }
    return kept;
  }

  /**
   * Visits the rows, each with a value for each of the fields. Returns how many bad records it has
   * passed over, of the most that it may.
   */
  long read(List<RowField> fields, long mostBad, Reading.Visitor<Object[]> visitor)
      throws IOException {
    if (fields.isEmpty()) {
      return 0;
    }
    Decoder decoder = new RowDecoder(Query.into(schemaOf(fields), spec), conf);
    try (SplitReader rows =
        SplitReader.outsideJob(
            decoder,
            SkipLimit.count(mostBad),
            Heap.ofThisProcess(),
            conf,
            Collections.singletonList(piece))) {
      boolean wanted = rows.nextPiece();
      while (wanted && rows.nextKeyValue()) {
        wanted = visitor.visit((Object[]) rows.getCurrentValue());
      }
      return rows.badRecords();
    } catch (TaskFailure e) {
      throw isMember ? new IOException("Cannot read " + name, e.getCause()) : e;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException(e);
    }
  }

  /** Visits the rows as JSON objects, with all the readable columns. */
  void readJson(Reading.Visitor<String> visitor) throws IOException {
    FormatWriting json = Formats.of(RowFormat.JSON, conf).writing(conf);
    DataType schema = schemaOf(readable);
    read(
        readable,
        0,
        row -> {
          ByteArrayOutputStream line = new ByteArrayOutputStream();
          try (RowWriter out = json.writer(line, spec, schema, null, Heap.ofThisProcess())) {
            out.write(row);
          }
          return visitor.visit(line.toString(UTF_8.name()).trim());
        });
  }

  private static DataType schemaOf(List<RowField> fields) {
    return DataType.ofFields(fields.toArray(new RowField[0]));
  }
}
