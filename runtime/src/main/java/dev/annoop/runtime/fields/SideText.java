package dev.annoop.runtime.fields;

import dev.annoop.runtime.common.Codecs;
import dev.annoop.runtime.common.TextEncoding;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.io.compress.CompressionCodec;

/** Parses side files that hold text. */
final class SideText {
  private SideText() {}

  static String read(File file, Configuration conf) throws IOException {
    Codecs codecs = new Codecs(conf);
    CompressionCodec codec = file.length() == 0 ? null : codecs.forFile(file.getName());
    if (codec != null) {
      codecs.checkUsable(codec, "decompress it");
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (InputStream stored = new FileInputStream(file);
        InputStream in = codec == null ? stored : Codecs.decompress(stored, codec)) {
      IOUtils.copyBytes(in, bytes, 64 * 1024);
    }
    return TextEncoding.of(conf)
        .decodeFile(bytes.toByteArray())
        .toString()
        .replace("\r\n", "\n")
        .replace('\r', '\n');
  }

  static List<String> lines(File file, Configuration conf) throws IOException {
    return Arrays.stream(read(file, conf).split("\n", -1))
        .filter(line -> !isBlank(line))
        .collect(Collectors.toList());
  }

  /** White space that no one can see would keep an entry from ever matching. */
  static Set<String> entries(File file, Configuration conf) throws IOException {
    Set<String> entries = new LinkedHashSet<>();
    for (String line : lines(file, conf)) {
      int end = line.length();
      while (Character.isWhitespace(line.charAt(end - 1))) {
        end--;
      }
      entries.add(line.substring(0, end));
    }
    return entries;
  }

  static Map<String, String> table(File file, Configuration conf) throws IOException {
    Map<String, String> table = new LinkedHashMap<>();
    int number = 0;
    for (String line : read(file, conf).split("\n", -1)) {
      number++;
      if (isBlank(line)) {
        continue;
      }
      int tab = line.indexOf('\t');
      if (tab < 0) {
        throw new IOException("line " + number + " has no tab between key and value.");
      }
      String key = line.substring(0, tab);
      if (table.put(key, line.substring(tab + 1)) != null) {
        throw new IOException("line " + number + " repeats the key '" + key + "'.");
      }
    }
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

  static Properties properties(File file, Configuration conf) throws IOException {
    Properties properties = new Properties();
    try {
      properties.load(new StringReader(read(file, conf)));
    } catch (IllegalArgumentException e) {
      throw new IOException(e.getMessage(), e);
    }
    return properties;
  }

  private static boolean isBlank(String line) {
    return line.chars().allMatch(Character::isWhitespace);
  }
}
