package dev.annoop.tests.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.runtime.internal.hadoop.HadoopKeys;
import dev.annoop.runtime.internal.input.CombinedSplit;
import dev.annoop.runtime.internal.input.SplitReader;
import dev.annoop.tests.JobTest;
import dev.annoop.tests.OtherFileSystem;
import java.io.File;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.input.LineRecordReader;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.junit.jupiter.api.Test;

/** However files are cut and packed, their records are those of reading each file whole. */
class LineReadingPropertyTest extends JobTest {
  private static final List<String> DELIMITERS =
      List.of("", "", "", "\n\n", "ab", "aba", "aa", "|", "é", "\r\n", "\u0001");
  private static final List<String> TOKENS =
      List.of("a", "a", "b", "é", "中", "😀", "|", "\n", "\n", "\r", "\r\n", "\u0001", " ", "text");

  private final Configuration base = new Configuration();

  private static String text(Random random, int tokens) {
    StringBuilder text = new StringBuilder();
    random.ints(tokens, 0, TOKENS.size()).forEach(token -> text.append(TOKENS.get(token)));
    return text.toString();
  }

  /** The oracle: Java's own splitting of the whole text. */
  private static List<String> records(String text, String delimiter) {
    List<String> records =
        new ArrayList<>(
            List.of(text.split(delimiter.isEmpty() ? "\r\n|\r|\n" : Pattern.quote(delimiter), -1)));
    if (records.get(records.size() - 1).isEmpty()) {
      records.remove(records.size() - 1);
    }
    return records;
  }

  /** Each file's records, read through splits that have been serialised as for a task. */
  private Map<String, List<String>> read(
      String input, long splitSize, Map<String, String> settings, boolean withKeys)
      throws Exception {
    Job job = Job.getInstance(base);
    Configuration conf = job.getConfiguration();
    settings.forEach(conf::set);
    conf.set("fs.other.impl", OtherFileSystem.class.getName());
    conf.setBoolean(PlannedInput.COMBINE, true);
    conf.setLong(FileInputFormat.SPLIT_MAXSIZE, splitSize);
    Map<String, TreeMap<Long, List<String>>> chunks = new TreeMap<>();
    for (CombinedSplit split : PlannedInput.plan(conf, input).splits()) {
      try (SplitReader reader =
          PlannedInput.reader(conf, WritableUtils.clone(split, conf).pieces())) {
        while (reader.nextPiece()) {
          List<String> records = new ArrayList<>();
          chunks
              .computeIfAbsent(new File(reader.piece().path).getName(), name -> new TreeMap<>())
              .put(reader.piece().start, records);
          while (reader.nextKeyValue()) {
            records.add((withKeys ? reader.getCurrentKey() + ":" : "") + reader.getCurrentValue());
          }
          assertThat(reader.getProgress()).isBetween(0f, 1f);
        }
      }
    }
    Map<String, List<String>> files = new TreeMap<>();
    chunks.forEach(
        (name, records) ->
            files.put(name, records.values().stream().flatMap(List::stream).toList()));
    return files;
  }

  @Test
  void randomFilesCodecsDelimitersCharsetsAndSplitSizes() throws Exception {
    for (int seed = 0; seed < 250; seed++) {
      Random random = new Random(seed * 7919L);
      String delimiter = DELIMITERS.get(random.nextInt(DELIMITERS.size()));
      Charset charset =
          List.of(UTF_8, UTF_8, UTF_8, Charset.forName("GB18030"), StandardCharsets.UTF_16LE)
              .get(random.nextInt(5));
      Map<String, List<String>> expected = new TreeMap<>();
      for (int file = random.nextInt(5); file >= 0; file--) {
        String text = text(random, random.nextInt(4) == 0 ? random.nextInt(3) : random.nextInt(60));
        byte[] bytes = ((random.nextInt(4) == 0 ? "\uFEFF" : "") + text).getBytes(charset);
        String suffix = List.of("", "", "", ".gz", ".bz2").get(random.nextInt(5));
        write(
            seed + "/" + file + suffix,
            suffix.isEmpty() ? bytes : suffix.equals(".gz") ? gzip(bytes) : bzip2(bytes));
        expected.put(file + suffix, records(text, delimiter));
      }
      long splitSize = 1L + random.nextInt(random.nextBoolean() ? 8 : 300);
      String input = (random.nextBoolean() ? "other:" : "") + dir.resolve(Integer.toString(seed));
      assertThat(
              read(
                  input,
                  splitSize,
                  Map.of(
                      HadoopKeys.RECORD_DELIMITER, delimiter, PlannedInput.CHARSET, charset.name()),
                  false))
          .as("seed %d", seed)
          .isEqualTo(expected);
    }
  }

  @Test
  void bzip2OfManyBlocksAndJoinedStreams() throws Exception {
    Random random = new Random(1);
    String first = text(random, 200_000);
    // A line that fills several blocks.
    String second =
        random.ints(250_000, 'a', 'z').mapToObj(Character::toString).collect(joining())
            + text(random, 100_000);
    write("in/a.bz2", concat(bzip2(utf8(first)), bzip2(new byte[0]), bzip2(utf8(second))));
    for (int size : new int[] {3000, 20_011, 50_000, 150_000, 10_000_000}) {
      assertThat(read(dir + "/in", size, Map.of(), false).get("a.bz2"))
          .as("size %d", size)
          .isEqualTo(records(first + second, ""));
    }
  }

  @Test
  void recordsLongerThanTheBuffer() throws Exception {
    String text =
        "x".repeat(65_535) + "\r\n" + "é".repeat(200_000) + "\r" + "y".repeat(65_530) + "\n\n\nz";
    write("in/a", text);
    for (String delimiter : List.of("", "\n\n")) {
      for (int size : new int[] {9973, 1 << 30}) {
        assertThat(
                read(dir + "/in", size, Map.of(HadoopKeys.RECORD_DELIMITER, delimiter), false)
                    .get("a"))
            .isEqualTo(records(text, delimiter));
      }
    }
  }

  @Test
  void keysAndValuesAreStockHadoops() throws Exception {
    Random random = new Random(2);
    for (int i = 0; i < 30; i++) {
      Path file = write(i + "/a", (i % 2 == 0 ? "\uFEFF" : "") + text(random, random.nextInt(40)));
      List<String> stock = new ArrayList<>();
      try (LineRecordReader reader = new LineRecordReader()) {
        reader.initialize(
            new FileSplit(hadoopPath(i + "/a"), 0, Files.size(file), null),
            new TaskAttemptContextImpl(base, new TaskAttemptID()));
        while (reader.nextKeyValue()) {
          stock.add(reader.getCurrentKey() + ":" + reader.getCurrentValue());
        }
      }
      assertThat(read(file.toString(), 1 + i % 7, Map.of(), true).get("a")).isEqualTo(stock);
    }
  }
}
