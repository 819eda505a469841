package dev.annoop.runtime.internal.compact;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import dev.annoop.Dialect;
import dev.annoop.RowFormat;
import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.compression.Codec;
import dev.annoop.runtime.internal.format.csv.CsvColumns;
import dev.annoop.runtime.internal.format.csv.CsvEnding;
import dev.annoop.runtime.internal.format.csv.CsvHeader;
import dev.annoop.runtime.internal.format.csv.CsvNames;
import dev.annoop.runtime.internal.format.json.JsonReader;
import dev.annoop.runtime.internal.spi.format.FileMerger;
import dev.annoop.runtime.internal.spi.format.Mergeable;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * A file of lines, to be merged with those of the same header. The readers' own code says where the
 * header and the rows end, so that the merged file gives the rows that its parts gave.
 */
final class TextMerge implements Mergeable {
  private static final JsonFactory JSON = new JsonFactory();

  private final MergeableText text;

  /** The first four stored bytes, which show the form of the file's codec. */
  private final int firstWord;

  /** The byte order mark, any title and the header. */
  private final String header;

  /** Whatever else two files must share to be merged, such as the only dialect that reads them. */
  private final String variant;

  private TextMerge(MergeableText text, int firstWord, int headerLength, String variant) {
    this.text = text;
    this.firstWord = firstWord;
    this.header = new String(text.start, 0, headerLength, ISO_8859_1);
    this.variant = variant;
  }

  /**
   * Null for a file that must be left as it is.
   *
   * @param spec null for lines that are no rows
   * @param quoted whether the file's name says that its quotes are not mere text
   */
  static @Nullable TextMerge of(
      MergeableText text, int firstWord, @Nullable RowSpec spec, boolean quoted)
      throws IOException {
    // Zero bytes suggest UTF-16 or UTF-32, whose lines do not end as ASCII's do.
    if (text.sampleHas('\0')) {
      return null;
    }
    if (spec == null || isBlank(text)) {
      return new TextMerge(
          text, firstWord, text.bomLength, spec != null && spec.header ? "blank" : "");
    }
    if (spec.format != RowFormat.JSON) {
      return ofDelimited(text, firstWord, spec, quoted);
    }
    return JsonReader.hasObjectsOnLines(text.start, text.bomLength, text.sample)
        ? new TextMerge(text, firstWord, text.bomLength, similarKeys(text))
        : null;
  }

  private static boolean isBlank(MergeableText text) {
    int i = text.bomLength;
    while (i < text.sample && (text.start[i] == '\n' || text.start[i] == '\r')) {
      i++;
    }
    return i == text.length && text.isWhole;
  }

  /**
   * The keys of the first object that one field would match, such as {@code id} and {@code _id}.
   * They change how a reader maps keys for the rest of the file.
   */
  private static String similarKeys(MergeableText text) {
    int end = CsvHeader.nextLine(text.start, text.bomLength, text.sample);
    Map<String, String> first = new HashMap<>();
    Set<String> similar = new TreeSet<>();
    try (JsonParser json = JSON.createParser(text.start, text.bomLength, end - text.bomLength)) {
      for (json.nextToken(); json.nextValue() != null && !json.getParsingContext().inRoot(); ) {
        String key = String.valueOf(json.currentName());
        String other = first.putIfAbsent(RowRules.matchKey(key), key);
        if (other != null) {
          Collections.addAll(similar, key, other);
        }
        json.skipChildren();
      }
      return String.join(" ", similar);
    } catch (IOException e) {
      // The line is a bad record, and stays one.
      return "";
    }
  }

  private static @Nullable TextMerge ofDelimited(
      MergeableText text, int firstWord, RowSpec spec, boolean quoted) throws IOException {
    CsvColumns columns = CsvColumns.of(text.start, text.bomLength, text.sample, spec);
    boolean hasHeader = spec.header && columns.hasRows();
    if (hasHeader && columns.isHeaderInDoubt()) {
      return null;
    }
    CsvNames names = hasHeader ? columns.header() : null;
    int rows = hasHeader ? columns.headerEnd() : text.bomLength;
    CsvEnding ending = new CsvEnding(spec, columns.separator, names);
    CsvEnding.Result result = follow(ending, text, rows);
    String variant = "";
    if (result == CsvEnding.Result.OPEN && spec.dialect == null) {
      CsvEnding bySpark = new CsvEnding(spec.withDialect(Dialect.SPARK), columns.separator, names);
      if (follow(bySpark, text, rows) == CsvEnding.Result.CLEAN) {
        // Only a job that states this dialect can read the file, so it must not spoil others.
        result = CsvEnding.Result.CLEAN;
        variant = Dialect.SPARK.name();
      }
    }
    if (result == CsvEnding.Result.OPEN
        && (spec.dialect != null
            || (quoted && columns.separator != '\t' && !text.sampleHas('\1')))) {
      throw new IOException(
          "line "
              + text.lineAt(ending.rowStart)
              + (spec.quotes()
                  ? ": a quote is not closed. Mend or remove the file. If its quotes are only"
                      + " text, say so with --dialect"
                  : ": the last row is cut short. Mend or remove the file"));
    }
    return result == CsvEnding.Result.CLEAN && hasHeader == spec.header
        ? new TextMerge(text, firstWord, rows, variant)
        : null;
  }

  private static CsvEnding.Result follow(CsvEnding ending, MergeableText text, int from)
      throws IOException {
    try (InputStream rest = text.openRest()) {
      return ending.follow(text.start, from, text.length, rest);
    }
  }

  @Override
  public String kind() {
    return Codec.formOf(firstWord) + " " + variant + "\n" + header;
  }

  @Override
  public long header() {
    return header.length();
  }

  @Override
  public long size() throws IOException {
    return text.copyTo(new IOUtils.NullOutputStream(), header.length());
  }

  @Override
  public FileMerger startMerge(OutputStream stored) throws IOException {
    OutputStream out = text.codec == null ? stored : text.codec.compress(stored, firstWord);
    out.write(header.getBytes(ISO_8859_1));
    return new FileMerger() {
      @Override
      public long add(Mergeable file) throws IOException {
        return ((TextMerge) file).text.copyTo(out, header.length());
      }

      @Override
      public void close() throws IOException {
        out.close();
      }
    };
  }
}
