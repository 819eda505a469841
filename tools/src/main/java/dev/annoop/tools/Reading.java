package dev.annoop.tools;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toList;

import dev.annoop.Dialect;
import dev.annoop.RowFormat;
import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.input.bytes.FileBytes;
import dev.annoop.runtime.internal.input.bytes.FileFacts;
import dev.annoop.runtime.internal.input.list.FileFilter;
import dev.annoop.runtime.internal.input.list.ListedFile;
import dev.annoop.runtime.internal.input.list.Listing;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.Streams;
import dev.annoop.runtime.internal.spi.format.FormatDetection;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.internal.spi.source.Piece;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A tool that reads the rows of a file or a table, with no record to say what they are. */
abstract class Reading extends Command {
  private static final int OPENING = 512;
  private static final String[] OPTIONS = {
    "--header=true|false  Whether delimited text starts with a header (default: if it is .csv or"
        + " .tsv).",
    "--dialect NAME  The dialect of delimited text: rfc4180, spark, copy, hive or unquoted.",
    "--charset NAME  The charset of text (default: UTF-8).",
    "--bare-files  Read the files of a Delta, Iceberg, Hudi or like table without its log."
  };

  /** Takes a tool's files or rows in turn. */
  interface Visitor<T> {
    /** Returns whether it wants more. */
    boolean visit(T next) throws IOException;
  }

  Reading(String name, String purpose, String... options) {
    super(
        name,
        "PATH",
        purpose,
        Stream.concat(Stream.of(options), Stream.of(OPTIONS)).toArray(String[]::new));
  }

  /** The files that a job would read, in the order of their paths, without those of no bytes. */
  final List<ListedFile> list(String path) throws IOException {
    FileFilter filter = FileFilter.of(getConf(), has("--bare-files"));
    return Listing.of(UserPaths.qualify(path, getConf()), filter, FileFilter.Pruner.NONE, getConf())
        .files
        .stream()
        .filter(file -> file.length > 0)
        .collect(toList());
  }

  /**
   * Visits a file, or each member of an archive, but none that is empty once it is decompressed.
   * Returns whether the visitor wants more.
   */
  final boolean open(ListedFile file, Visitor<RowFile> visitor) throws IOException {
    Piece piece = Piece.whole(file.path, file.length).withPayload(new FileFacts(file));
    boolean archive;
    try (FileBytes bytes = bytes()) {
      archive = bytes.isArchive(piece);
    } catch (Refusal e) {
      throw new Refusal("Cannot read " + UserPaths.display(file.path) + ": " + e.getMessage());
    }
    return archive
        ? Members.visit(file, getConf(), (path, copy) -> open(path, copy, visitor))
        : open(file.path, piece, visitor);
  }

  private boolean open(String path, Piece piece, Visitor<RowFile> visitor) throws IOException {
    RowFile file;
    try (FileBytes bytes = bytes()) {
      byte[] start = new byte[OPENING];
      if (Streams.fill(bytes.open(piece), start, 0) == 0) {
        return true;
      }
      bytes.closePiece();
      RowSpec spec = specOf(path.substring(path.lastIndexOf('/') + 1), start);
      file = new RowFile(path, piece, bytes, spec, option("--charset").orElse("UTF-8"), getConf());
    } catch (IOException e) {
      throw new IOException("Cannot read " + UserPaths.display(path), e);
    }
    return visitor.visit(file);
  }

  final FileBytes bytes() {
    return new FileBytes(getConf(), Collections.emptyList(), new byte[0], true);
  }

  /**
   * Text with no suffix of rows is what a job without {@code @OutputRows} writes: cells between
   * tabs.
   */
  private RowSpec specOf(String name, byte[] start) throws Refusal {
    RowFormat binary = FormatDetection.binaryBy(Arrays.copyOf(start, FormatDetection.MARK_LENGTH));
    if (binary != null) {
      return new RowSpec(binary, Object[].class);
    }
    if (FormatDetection.isSequenceFile(start) || name.matches("(?is).*\\.seq")) {
      throw new Refusal("it is a SequenceFile, which hadoop fs -text shows.");
    }
    if (FormatDetection.hasBinarySuffix(name)) {
      // Its format's reader knows what is wrong with it.
      String suffix = name.substring(name.lastIndexOf('.') + 1).toUpperCase(Locale.ROOT);
      return new RowSpec(
          suffix.matches("AVRO|ORC") ? RowFormat.valueOf(suffix) : RowFormat.PARQUET,
          Object[].class);
    }
    RowFormat named = FormatDetection.textBy(name);
    boolean delimited = named != null && RowRules.isDelimited(named);
    // In UTF-16 and UTF-32, the characters that open JSON have zeros between them.
    String text = new String(start, ISO_8859_1).replace("\0", "");
    if (named == RowFormat.JSON
        || (!delimited
            && text.matches("(?s)[\\s\u00EF\u00BB\u00BF\u00FE\u00FF]*(\\[\\s*)?\\{\\s*\".*"))) {
      return new RowSpec(RowFormat.JSON, Object[].class);
    }
    Optional<Dialect> dialect = dialect();
    boolean header =
        option("--header")
            .map(Boolean::valueOf)
            .orElse(delimited && RowRules.hasHeaderByDefault(dialect));
    boolean tabs = delimited ? named == RowFormat.TSV : !header;
    RowSpec spec = new RowSpec(tabs ? RowFormat.TSV : RowFormat.CSV, Object[].class, "", header);
    if (dialect.isPresent()) {
      return spec.withDialect(dialect.get());
    }
    return delimited || header ? spec : spec.withDialect(Dialect.UNQUOTED);
  }

  private Optional<Dialect> dialect() {
    return option("--dialect")
        .map(
            typed ->
                Arrays.stream(Dialect.values())
                    .filter(each -> each.name().equalsIgnoreCase(typed))
                    .findFirst()
                    .orElseThrow(
                        () ->
                            new IllegalArgumentException(
                                "'" + typed + "' is no dialect. See --help.")));
  }
}
