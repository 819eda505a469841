package dev.annoop.runtime.internal.inspect;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toList;

import dev.annoop.Dialect;
import dev.annoop.RowFormat;
import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.compact.FolderCompaction;
import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.format.Formats;
import dev.annoop.runtime.internal.format.RowDecoder;
import dev.annoop.runtime.internal.input.bytes.FileBytes;
import dev.annoop.runtime.internal.input.bytes.FileFacts;
import dev.annoop.runtime.internal.input.list.FileFilter;
import dev.annoop.runtime.internal.input.list.ListedFile;
import dev.annoop.runtime.internal.input.list.Listing;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.Streams;
import dev.annoop.runtime.internal.spi.format.FileSchema;
import dev.annoop.runtime.internal.spi.format.FormatDetection;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.internal.spi.sink.Changes;
import dev.annoop.runtime.internal.spi.sink.Sink;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.table.CompactOptions;
import dev.annoop.runtime.internal.spi.table.FolderLayout;
import dev.annoop.runtime.internal.spi.table.ReadOptions;
import dev.annoop.runtime.internal.spi.table.RowFile;
import dev.annoop.runtime.internal.spi.table.Table;
import dev.annoop.runtime.rows.RowField;
import java.io.IOException;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** The files at a path or a glob, each in the format that its name and its first bytes show. */
final class FolderTable implements Table {
  /** How many of a file's first bytes are searched for the start of JSON. */
  private static final int OPENING = 512;

  private final String location;
  private final ReadOptions options;
  private final Configuration conf;
  private @Nullable List<ListedFile> files;

  FolderTable(String location, ReadOptions options, Configuration conf) {
    this.location = location;
    this.options = options;
    this.conf = conf;
  }

  @Override
  public String name() throws IOException {
    return UserPaths.qualify(location, conf).getName().replaceFirst("\\..*", "");
  }

  @Override
  public List<Part> parts() throws IOException {
    return files().stream().<Part>map(file -> visitor -> open(file, visitor)).collect(toList());
  }

  @Override
  public FolderLayout layout() throws IOException {
    FolderLayout layout = new ListedLayout(files(), options.charset, conf);
    boolean named = UserPaths.qualify(location, conf).toString().equals(layout.top());
    if (!named && list(layout.top()).size() > files().size()) {
      throw Refusal.of(
          "Hive's table would be all of %s, which has other files too. Name that folder, or give"
              + " these files one of their own.",
          UserPaths.display(layout.top()));
    }
    return layout;
  }

  @Override
  public void compact(CompactOptions compaction, PrintStream out, PrintStream err)
      throws IOException {
    FolderCompaction.run(location, options, compaction, conf, out, err);
  }

  @Override
  public Changes copyTo(Sink sink, List<RowField> columns, Class<?> jarClass) throws IOException {
    return new FolderImport(location, options, conf).run(files(), sink, columns, jarClass);
  }

  private List<ListedFile> files() throws IOException {
    if (files == null) {
      files = list(location);
    }
    return files;
  }

  List<ListedFile> list(String path) throws IOException {
    FileFilter filter = FileFilter.of(conf, options.bareFiles);
    Listing listing =
        Listing.of(UserPaths.qualify(path, conf), filter, FileFilter.Pruner.NONE, conf);
    return listing.files.stream().filter(file -> file.length > 0).collect(toList());
  }

  boolean open(ListedFile file, Visitor<RowFile> visitor) throws IOException {
    Piece piece = Piece.whole(file.path, file.length).withPayload(new FileFacts(file));
    boolean archive;
    try (FileBytes bytes = decompressing(conf)) {
      archive = bytes.isArchive(piece);
    } catch (Refusal e) {
      throw new Refusal("Cannot read " + UserPaths.display(file.path) + ": " + e.getMessage());
    }
    return archive
        ? ArchiveMembers.visit(file, conf, (path, copy) -> open(path, copy, visitor))
        : open(file.path, piece, visitor);
  }

  private boolean open(String path, Piece piece, Visitor<RowFile> visitor) throws IOException {
    RowFile file;
    try (FileBytes bytes = decompressing(conf)) {
      byte[] start = new byte[OPENING];
      if (Streams.fill(bytes.open(piece), start, 0) == 0) {
        return true;
      }
      bytes.closePiece();
      RowSpec spec =
          RowDecoder.inCharset(specOf(FileNames.nameOf(path), start), options.charset, conf);
      FileSchema schema = Formats.of(spec.format, conf).schemas().read(spec, piece, bytes);
      file = new OpenedFile(path, piece, spec, schema, conf);
    } catch (IOException e) {
      throw new IOException("Cannot read " + UserPaths.display(path), e);
    }
    return visitor.visit(file);
  }

  static FileBytes decompressing(Configuration conf) {
    return new FileBytes(conf, Collections.emptyList(), new byte[0], true);
  }

  /**
   * Text whose name shows no format has cells between tabs, as a job without {@code @OutputRows}
   * writes them.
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
      // The file lacks its format's mark, and that format's reader will say so best.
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

    Optional<Dialect> dialect = Optional.ofNullable(options.dialect);
    boolean header =
        options.header != null ? options.header : delimited && RowRules.hasHeaderByDefault(dialect);
    boolean tabs = delimited ? named == RowFormat.TSV : !header;
    RowSpec spec = new RowSpec(tabs ? RowFormat.TSV : RowFormat.CSV, Object[].class, "", header);
    if (dialect.isPresent()) {
      return spec.withDialect(dialect.get());
    }
    return delimited || header ? spec : spec.withDialect(Dialect.UNQUOTED);
  }
}
