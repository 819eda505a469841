package dev.annoop.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.annoop.runtime.internal.input.text.LineScanner;
import dev.annoop.runtime.internal.input.text.TextEncoding;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Refusal;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** A file of text as Hive gets it from Hadoop: in UTF-8, and with a row on each line. */
final class HiveLines {
  private final LineScanner lines =
      new LineScanner(new byte[0], Integer.MAX_VALUE, Heap.ofThisProcess());
  private final RowFile file;
  private final boolean utf8;
  private long number;

  HiveLines(RowFile file, InputStream content) throws Refusal {
    this.file = file;
    this.utf8 = TextEncoding.of(file.charset).isUtf8();
    lines.reset(content, 0);
  }

  /** Null at the end. */
  @Nullable String next() throws IOException {
    if (!lines.next()) {
      return null;
    }
    String line = new String(lines.buffer, lines.start, lines.length, UTF_8);
    number++;
    if (!utf8 && (!lines.ascii || line.indexOf('\0') >= 0)) {
      throw refusal("it is in " + file.charset + ", and Hive reads UTF-8");
    }
    return number == 1 && line.startsWith("\uFEFF") ? line.substring(1) : line;
  }

  /** Of the last line that was given. */
  Refusal refusal(String reason) {
    return HiveTable.misread(file.name + ", line " + number, reason);
  }
}
