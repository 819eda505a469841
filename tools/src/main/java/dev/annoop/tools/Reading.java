package dev.annoop.tools;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import dev.annoop.Dialect;
import dev.annoop.RowFormat;
import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.format.DataType;
import dev.annoop.runtime.internal.format.FileFormat;
import dev.annoop.runtime.internal.format.PartitionFolders;
import dev.annoop.runtime.internal.format.RowSource;
import dev.annoop.runtime.internal.format.RowWriter;
import dev.annoop.runtime.internal.hadoop.UserPaths;
import dev.annoop.runtime.internal.model.Heap;
import dev.annoop.runtime.internal.model.Refusal;
import dev.annoop.runtime.internal.model.RowSpec;
import dev.annoop.runtime.internal.model.Sizes;
import dev.annoop.runtime.internal.source.FileFilter;
import dev.annoop.runtime.internal.source.ListedFile;
import dev.annoop.runtime.internal.source.Listing;
import dev.annoop.runtime.internal.source.Piece;
import dev.annoop.runtime.internal.source.PieceBytes;
import dev.annoop.runtime.internal.source.Streams;
import dev.annoop.runtime.rows.RowCodec;
import dev.annoop.runtime.rows.RowField;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A tool that reads the rows of a file or a table, with no record to say what they are. */
abstract class Reading extends Command {
  private static final String[] OPTIONS = {
    "--header=true|false  Whether delimited text starts with a header (default: if it is .csv or"
        + " .tsv).",
    "--dialect NAME  The dialect of delimited text: rfc4180, spark, copy, hive or unquoted.",
    "--charset NAME  The charset of text (default: UTF-8).",
    "--bare-files  Read the files of a Delta, Iceberg, Hudi or like table without its log."
  };

  Reading(String name, String purpose, String... options) {
    super(
        name,
        "PATH",
        purpose,
        Stream.concat(Stream.of(options), Stream.of(OPTIONS)).toArray(String[]::new));
  }

  /** In the order of their paths, without those of no bytes. */
  final List<ListedFile> list(String path) throws IOException {
    FileFilter filter = new FileFilter();
    filter.bareFiles = has("--bare-files");
    return Listing.ofTable(UserPaths.qualify(path, getConf()), filter, getConf()).stream()
        .filter(file -> file.length > 0)
        .collect(toList());
  }

  /** One file, with the schema that it shows. */
  final class Opened {
    final RowSpec spec;

    /** The file's own, and then those that only its folders give. */
    final List<RowField> columns;

    final List<String> inFolders = new ArrayList<>();
    private final RowSource source;
    private final List<Piece> whole;

    Opened(ListedFile file) throws IOException {
      Piece piece = Piece.of(0, file, 0, file.length, Piece.UNSPLITTABLE);
      whole = Collections.singletonList(piece);
      try (PieceBytes bytes =
          new PieceBytes(getConf(), Collections.emptyList(), new byte[0], true)) {
        byte[] start = new byte[512];
        Streams.fill(bytes.open(piece), start, 0);
        bytes.closePiece();
        spec = specOf(file.name(), start);
        source = new RowSource(spec, option("--charset").orElse("UTF-8"), getConf());
        columns =
            new ArrayList<>(FileFormat.of(spec.format, getConf()).columns(source, piece, bytes));
      } catch (IOException e) {
        throw new IOException("Cannot read " + UserPaths.display(file.path), e);
      }
      for (String name : PartitionFolders.columnsIn(file.path.substring(file.partitionStart()))) {
        if (columns.stream()
            .noneMatch(
                column ->
                    !column.rest()
                        && RowRules.matchKey(column.name()).equals(RowRules.matchKey(name)))) {
          columns.add(RowCodec.field(name, String.class));
          inFolders.add(name);
        }
      }
    }

    /** Gives the first rows as JSON objects, with the columns that a field can hold. */
    List<String> rows(int most, Predicate<RowField> wanted) throws IOException {
      DataType schema =
          DataType.ofFields(
              InferredType.readable(columns).stream().filter(wanted).toArray(RowField[]::new));
      ByteArrayOutputStream json = new ByteArrayOutputStream();
      int[] count = {0};
      try (RowWriter out =
          FileFormat.of(RowFormat.JSON, getConf())
              .writer(json, spec, schema, null, Heap.ofThisProcess())) {
        if (!schema.fields.isEmpty()) {
          source
              .into(schema)
              .readAll(
                  whole,
                  Heap.ofThisProcess(),
                  getConf(),
                  row -> {
                    out.write(row);
                    if (++count[0] == most || json.size() > MOST_BYTES) {
                      throw new Enough();
                    }
                  });
        }
      } catch (Enough e) {
        // The rest of the file stays unread.
      }
      return Pattern.compile("\n")
          .splitAsStream(json.toString(UTF_8.name()))
          .filter(line -> !line.isEmpty())
          .collect(toList());
    }
  }

  private static final long MOST_BYTES = 64 * Sizes.MB;

  private static final class Enough extends IOException {
    private static final long serialVersionUID = 1L;
  }

  /**
   * Text with no suffix of rows is what a job without {@code @OutputRows} writes: cells between
   * tabs.
   */
  private RowSpec specOf(String name, byte[] start) throws Refusal {
    String text = new String(start, ISO_8859_1);
    RowFormat binary = FileFormat.binaryBy(Arrays.copyOf(start, FileFormat.MARK_LENGTH));
    if (binary != null) {
      return new RowSpec(binary, Object[].class);
    }
    if (FileFormat.isSequenceFile(start)) {
      throw new Refusal("it is a SequenceFile, which hadoop fs -text shows.");
    }
    RowFormat named = FileFormat.textBy(name);
    boolean delimited = named != null && RowRules.isDelimited(named);
    if (named == RowFormat.JSON
        || (!delimited && text.matches("(?s)[\\s\u00EF\u00BB\u00BF]*(\\[\\s*)?\\{\\s*\".*"))) {
      return new RowSpec(RowFormat.JSON, Object[].class);
    }
    Optional<Dialect> dialect =
        option("--dialect")
            .map(
                typed ->
                    Arrays.stream(Dialect.values())
                        .filter(each -> each.name().equalsIgnoreCase(typed))
                        .findFirst()
                        .orElseThrow(
                            () ->
                                new IllegalArgumentException(
                                    "'" + typed + "' is no dialect. See --help.")));
    boolean header =
        option("--header")
            .map(Boolean::valueOf)
            .orElse(delimited && RowRules.hasHeaderByDefault(dialect));
    boolean tabs = delimited ? named == RowFormat.TSV : !header;
    RowSpec spec = new RowSpec(tabs ? RowFormat.TSV : RowFormat.CSV, Object[].class, "", header);
    return dialect.isPresent()
        ? spec.withDialect(dialect.get())
        : delimited || header ? spec : spec.withDialect(Dialect.UNQUOTED);
  }
}
