package dev.annoop.tools.hive;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.table.RowFile;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import org.jspecify.annotations.Nullable;

/** A file of text as Hive gets it from Hadoop: in UTF-8, and with a row on each line. */
final class HiveLines {
  private final BufferedReader lines;
  private final RowFile file;
  private final boolean utf8;
  private long number;

  HiveLines(RowFile file, InputStream content, boolean utf8) {
    this.file = file;
    this.utf8 = utf8;
    this.lines = new BufferedReader(new InputStreamReader(content, UTF_8));
  }

  /** Returns null at the end. */
  @Nullable String next() throws IOException {
    String line = lines.readLine();
    if (line == null) {
      return null;
    }
    number++;
    if (!utf8 && line.chars().anyMatch(c -> c == 0 || c > 0x7F)) {
      throw refusal("it is in " + file.spec.charset + ", and Hive reads UTF-8");
    }
    return number == 1 && line.startsWith("\uFEFF") ? line.substring(1) : line;
  }

  /** Refuses the last line that was read. */
  Refusal refusal(String reason) {
    return HiveTable.misread(file.name + ", line " + number, reason);
  }
}
