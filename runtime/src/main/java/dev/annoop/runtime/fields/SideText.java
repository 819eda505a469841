package dev.annoop.runtime.fields;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.annoop.runtime.common.Codecs;
import dev.annoop.runtime.common.TextEncoding;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.jspecify.annotations.Nullable;

/** Parses side files that hold text. */
final class SideText {
  private SideText() {}

  /** While it is decoded, the text is in the heap about this many times. */
  private static final int COPIES = 3;

  private interface LineReader {
    void take(String line, int number) throws IOException;
  }

  static String read(File file, Configuration conf, SideBudget budget) throws IOException {
    Codecs codecs = new Codecs(conf);
    CompressionCodec codec = file.length() == 0 ? null : codecs.forFile(file.getName());
    if (codec != null) {
      codecs.checkUsable(codec, "decompress it");
    }
    return decode(bytes(file, codec, budget), conf, budget);
  }

  private static byte[] bytes(File file, @Nullable CompressionCodec codec, SideBudget budget)
      throws IOException {
    budget.checkRoom(COPIES * file.length());
    if (codec == null) {
      return Files.readAllBytes(file.toPath());
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (InputStream stored = new FileInputStream(file);
        InputStream in = Codecs.decompress(stored, codec)) {
      byte[] buffer = new byte[64 * 1024];
      for (int count; (count = in.read(buffer)) >= 0; ) {
        budget.checkRoom(COPIES * ((long) bytes.size() + count));
        bytes.write(buffer, 0, count);
      }
    }
    return bytes.toByteArray();
  }

  private static String decode(byte[] bytes, Configuration conf, SideBudget budget)
      throws IOException {
    budget.spend(bytes.length);
    Text text = TextEncoding.of(conf).decodeFile(bytes);
    return new String(text.getBytes(), 0, text.getLength(), UTF_8)
        .replace("\r\n", "\n")
        .replace('\r', '\n');
  }

  /** Passes on the lines that are not blank, each of which will become so many strings. */
  private static void eachLine(String text, int strings, SideBudget budget, LineReader reader)
      throws IOException {
    int number = 0;
    for (int start = 0; start < text.length(); ) {
      int end = text.indexOf('\n', start);
      String line = text.substring(start, end < 0 ? text.length() : end);
      start += line.length() + 1;
      number++;
      if (!isBlank(line)) {
        budget.spend((long) strings * SideBudget.PER_STRING);
        reader.take(line, number);
      }
    }
  }

  static List<String> lines(File file, Configuration conf, SideBudget budget) throws IOException {
    List<String> lines = new ArrayList<>();
    eachLine(read(file, conf, budget), 1, budget, (line, number) -> lines.add(line));
    return lines;
  }

  /** White space that no one can see would keep an entry from ever matching. */
  static Set<String> entries(File file, Configuration conf, SideBudget budget) throws IOException {
    Set<String> entries = new LinkedHashSet<>();
    for (String line : lines(file, conf, budget)) {
      budget.spend(SideBudget.PER_STRING / 3);
      int end = line.length();
      while (Character.isWhitespace(line.charAt(end - 1))) {
        end--;
      }
      entries.add(line.substring(0, end));
    }
    return entries;
  }

  static Map<String, String> table(File file, Configuration conf, SideBudget budget)
      throws IOException {
    Map<String, String> table = new LinkedHashMap<>();
    eachLine(
        read(file, conf, budget),
        2,
        budget,
        (line, number) -> {
          int tab = line.indexOf('\t');
          if (tab < 0) {
            throw new IOException("line " + number + " has no tab between key and value.");
          }
          String key = line.substring(0, tab);
          if (table.put(key, line.substring(tab + 1)) != null) {
            throw new IOException("line " + number + " repeats the key '" + key + "'.");
          }
        });
    checkNotExported(table);
    return table;
  }

  /**
   * What an export adds to every line cannot be told from data, so it is neither kept nor dropped.
   */
  private static void checkNotExported(Map<String, String> table) throws IOException {
    if (table.isEmpty()) {
      return;
    }
    String remedy = ". Save it without, or take the lines as a List<String>.";
    if (table.entrySet().stream()
        .allMatch(entry -> isQuoted(entry.getKey()) && isQuoted(entry.getValue()))) {
      throw new IOException(
          "every key and value is in quotes, which would be taken as part of them" + remedy);
    }
    if (table.values().stream().allMatch(value -> value.endsWith("\t"))) {
      throw new IOException(
          "every line ends in an extra tab, which would be taken as part of its value" + remedy);
    }
  }

  private static boolean isQuoted(String text) {
    return text.length() > 1 && text.startsWith("\"") && text.endsWith("\"");
  }

  static Properties properties(File file, Configuration conf, SideBudget budget)
      throws IOException {
    String text = read(file, conf, budget);
    eachLine(text, 2, budget, (line, number) -> {});
    Properties properties = new Properties();
    try {
      properties.load(new StringReader(text));
    } catch (IllegalArgumentException e) {
      throw new IOException(e.getMessage(), e);
    }
    return properties;
  }

  private static boolean isBlank(String line) {
    return line.chars().allMatch(Character::isWhitespace);
  }
}
