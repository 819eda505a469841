package dev.annoop.runtime.internal.sidefile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.compression.Codec;
import dev.annoop.runtime.internal.compression.Codecs;
import dev.annoop.runtime.internal.input.text.TextEncoding;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/** Parses side files that hold text. */
final class SideText {

  /** While it is decoded, the text is in the heap about this many times. */
  private static final int COPIES = 3;

  private interface PartReader {
    void take(String text) throws IOException;
  }

  private interface LineVisitor {
    void take(String line, int number) throws IOException;
  }

  private final List<File> parts;
  private final boolean folder;
  private final SideFiles.Context context;
  private final SideBudget budget;

  /** A folder's files are read in the order of their names. */
  SideText(File file, SideFiles.Context context, SideBudget budget) throws IOException {
    this.folder = file.isDirectory();
    this.parts =
        folder
            ? Arrays.stream(FileUtil.listFiles(file)).sorted().collect(toList())
            : Collections.singletonList(file);
    this.context = context;
    this.budget = budget;
  }

  /** Each part starts on a line of its own. */
  String read() throws IOException {
    if (!folder) {
      return read(parts.get(0));
    }
    StringBuilder all = new StringBuilder();
    eachPart(
        text -> {
          if (all.length() > 0 && all.charAt(all.length() - 1) != '\n' && !text.isEmpty()) {
            all.append('\n');
          }
          all.append(text);
        });
    return all.toString();
  }

  private void eachPart(PartReader reader) throws IOException {
    for (File part : parts) {
      try {
        reader.take(read(part));
      } catch (IOException e) {
        throw folder
            ? new IOException(
                "in " + part.getName().replaceFirst("^[0-9]+-", "") + ", " + e.getMessage(), e)
            : e;
      }
    }
  }

  private String read(File file) throws IOException {
    Codecs codecs = new Codecs(context.conf, true);
    if (codecs.isArchive(file.getName())) {
      throw new IOException(
          "it is an archive. Unpack it, or take it as a Path with archive = true.");
    }
    byte[] bytes = bytes(file, file.length() == 0 ? null : codecs.forFile(file.getName()));
    budget.spend(bytes.length);
    Text text = TextEncoding.of(context.charset).decodeFile(bytes);
    return new String(text.getBytes(), 0, text.getLength(), UTF_8)
        .replace("\r\n", "\n")
        .replace('\r', '\n');
  }

  private byte[] bytes(File file, @Nullable Codec codec) throws IOException {
    budget.checkRoom(COPIES * file.length());
    if (codec == null) {
      return Files.readAllBytes(file.toPath());
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (InputStream stored = new FileInputStream(file);
        InputStream in = codec.open(stored)) {
      byte[] buffer = new byte[64 * 1024];
      for (int count; (count = in.read(buffer)) >= 0; ) {
        budget.checkRoom(COPIES * ((long) bytes.size() + count));
        bytes.write(buffer, 0, count);
      }
    }
    return bytes.toByteArray();
  }

  /** Passes on the lines that are not blank, each of which will become so many strings. */
  private void eachLine(String text, int strings, LineVisitor reader) throws IOException {
    int number = 0;
    for (int start = 0; start < text.length(); ) {
      int end = text.indexOf('\n', start);
      String line = text.substring(start, end < 0 ? text.length() : end);
      start += line.length() + 1;
      number++;
      if (!line.chars().allMatch(Character::isWhitespace)) {
        budget.spend((long) strings * SideBudget.PER_STRING);
        reader.take(line, number);
      }
    }
  }

  List<String> lines() throws IOException {
    List<String> lines = new ArrayList<>();
    eachPart(text -> eachLine(text, 1, (line, number) -> lines.add(line)));
    return lines;
  }

  /** White space that no one can see would keep an entry from ever matching. */
  Set<String> entries() throws IOException {
    Set<String> entries = new LinkedHashSet<>();
    for (String line : lines()) {
      budget.spend(SideBudget.PER_STRING / 3);
      int end = line.length();
      while (Character.isWhitespace(line.charAt(end - 1))) {
        end--;
      }
      entries.add(line.substring(0, end));
    }
    return entries;
  }

  Map<String, String> table() throws IOException {
    Map<String, String> table = new LinkedHashMap<>();
    LineVisitor entry =
        (line, number) -> {
          int tab = line.indexOf('\t');
          if (tab < 0) {
            throw new IOException("line " + number + " has no tab between key and value.");
          }
          String key = line.substring(0, tab);
          if (table.put(key, line.substring(tab + 1)) != null) {
            throw new IOException("line " + number + " repeats the key '" + key + "'.");
          }
        };
    eachPart(text -> eachLine(text, 2, entry));
    checkNotExported(table);
    return table;
  }

  /** Refuses quotes or tabs on every line, which could be data or an export's decoration. */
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

  Properties properties() throws IOException {
    String text = read();
    eachLine(text, 2, (line, number) -> {});
    Properties properties = new Properties();
    try {
      properties.load(new StringReader(text));
    } catch (IllegalArgumentException e) {
      throw new IOException(e.getMessage(), e);
    }
    return properties;
  }
}
