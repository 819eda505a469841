package dev.annoop.runtime.internal.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.Dialect;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.format.text.TextFile;
import dev.annoop.runtime.internal.input.bytes.FileBytes;
import dev.annoop.runtime.internal.spi.MalformedRecord;
import dev.annoop.runtime.internal.spi.read.RowBuilder;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.hadoop.conf.Configuration;

/** What must hold for any bytes at all. Jazzer takes this class as its target. */
public final class CsvFuzzing {
  private static final Configuration CONF = new Configuration();
  private static final Path FILE =
      Path.of(System.getProperty("java.io.tmpdir"), "annoop-fuzz-" + ProcessHandle.current().pid());
  private static final String BAD = "(bad record)";

  @Row
  record Cells(String a, String b) {}

  private CsvFuzzing() {}

  /**
   * The first byte chooses the size of the chunks, the limit on a row, and whether there is a
   * header.
   */
  public static void fuzzerTestOneInput(byte[] data) throws Exception {
    if (data.length > 1) {
      check(
          Arrays.copyOfRange(data, 1, data.length),
          1 + (data[0] & 31),
          (data[0] & 32) == 0 ? 24 : 100_000,
          (data[0] & 64) != 0);
    }
  }

  /** Returns whether the file could be read. */
  static boolean check(byte[] file, int chunk, int longestRow, boolean header) throws Exception {
    return check(file, chunk, longestRow, header, null);
  }

  static boolean check(byte[] file, int chunk, int longestRow, boolean header, Dialect dialect)
      throws Exception {
    Files.write(FILE, file);
    try {
      CONF.setInt("mapreduce.input.linerecordreader.line.maxlength", longestRow);
      RowSpec layout = new RowSpec(RowFormat.CSV, Cells.class, ",", header);
      RowSpec spec =
          dialect != null
              ? layout.withDialect(dialect)
              : new RowSpec(RowFormat.CSV, Cells.class, "", header);
      Optional<List<String>> whole = read(file.length, file.length, spec);
      assertThat(read(file.length, chunk, spec))
          .as("%s in chunks of %d", Arrays.toString(file), chunk)
          .isEqualTo(whole);
      if (dialect == null && !header && whole.isPresent() && !whole.get().contains(BAD)) {
        assertThat(whole.get().stream().filter(CsvFuzzing::hasText).toList())
            .isEqualTo(oracle(new String(file, UTF_8)));
      }
      return whole.isPresent();
    } finally {
      Files.delete(FILE);
    }
  }

  private static boolean hasText(String row) {
    return !row.matches("[ \t\r\n,\"|]*");
  }

  private static List<String> oracle(String text) throws IOException {
    List<String> rows = new ArrayList<>();
    for (CSVRecord row : CSVParser.parse(text.replaceFirst("^\uFEFF", ""), CSVFormat.RFC4180)) {
      rows.add(row.get(0) + "|" + (row.size() > 1 ? row.get(1) : ""));
    }
    return rows.stream().filter(CsvFuzzing::hasText).toList();
  }

  /** Empty if any chunk fails. */
  private static Optional<List<String>> read(int length, int chunk, RowSpec spec) throws Exception {
    RowBuilder builder = new RowBuilder(DataType.ofRow(Cells.class));
    List<String> rows = new ArrayList<>();
    try (PieceBytes bytes = new FileBytes(CONF, List.of(), new byte[0], true)) {
      CsvReader csv = new CsvReader(spec, builder, new TextFile(spec, bytes));
      for (int start = 0; start < length; start += chunk) {
        csv.open(Piece.chunk("file:" + FILE, start, Math.min(chunk, length - start), length));
        while (next(csv, rows)) {
          // Collected there.
        }
        bytes.closePiece();
      }
    } catch (IOException e) {
      return Optional.empty();
    }
    return Optional.of(rows);
  }

  private static boolean next(CsvReader csv, List<String> rows) throws IOException {
    try {
      Cells cells = (Cells) csv.next();
      if (cells == null) {
        return false;
      }

      return rows.add(cells.a() + "|" + cells.b());
    } catch (MalformedRecord e) {
      return rows.add(BAD);
    }
  }
}
