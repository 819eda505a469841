package dev.annoop.tests.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.annoop.runtime.internal.hadoop.HadoopKeys;
import dev.annoop.runtime.internal.input.SplitReader;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.tests.JobTest;
import dev.annoop.tests.OtherFileSystem;
import dev.annoop.tests.job.FieldsTest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.SnappyCodec;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat;
import org.apache.hadoop.util.NativeCodeLoader;
import org.apache.hadoop.util.ReflectionUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextInputTest extends JobTest {
  private static byte[] manyLines() {
    return utf8(new Random(1).longs(20_000).mapToObj(Long::toString).collect(joining("\n")));
  }

  @Test
  void codecsMixInAnyCaseWithEmptyFilesBetween() throws IOException {
    write("in/a", "one\r\ntwo");
    write("in/b.gz", "");
    write("in/c.GZ", concat(gzip(utf8("three\n")), gzip(utf8("four\n"))));
    write("in/d", "");
    write("in/e.bz2", concat(bzip2(utf8("five\n")), bzip2(utf8("six\n"))));
    assertThat(lines(echo(), "@/in")).containsExactly("one", "two", "three", "four", "five", "six");
  }

  @Test
  void damagedCompressedFilesAreErrorsWithThePath() throws IOException {
    byte[] gz = gzip(manyLines());
    byte[] bz = bzip2(manyLines());
    ByteArrayOutputStream snappy = new ByteArrayOutputStream();
    try (OutputStream out =
        ReflectionUtils.newInstance(SnappyCodec.class, new Configuration())
            .createOutputStream(snappy)) {
      out.write(manyLines());
    }
    byte[] noMark = bz.clone();
    noMark[5]++;
    Map<String, byte[]> damaged =
        Map.of(
            "half.gz", Arrays.copyOf(gz, gz.length / 2),
            "trailer.gz", Arrays.copyOf(gz, gz.length - 3),
            "second.gz", concat(gz, Arrays.copyOf(gz, 5)),
            "plain.gz", manyLines(),
            "half.bz2", Arrays.copyOf(bz, bz.length / 2),
            "trailer.bz2", Arrays.copyOf(bz, bz.length - 9),
            "mark.bz2", noMark,
            "plain.bz2", utf8("plain text\n"),
            "half.snappy", Arrays.copyOf(snappy.toByteArray(), snappy.size() / 3));
    for (Map.Entry<String, byte[]> file : damaged.entrySet()) {
      String path = write(file.getKey(), file.getValue()).toString();
      run(echo(), path, "@/out").failed("Cannot read " + path);
      if (path.endsWith(".bz2")) {
        run(echo().maxSplitSize("60k"), path, "@/out").failed("Cannot read " + path);
      }
    }
    assertThat(dir.resolve("out")).doesNotExist();
  }

  @Test
  void aCodecWithoutItsLibraryIsRefused() throws IOException {
    assumeTrue(!NativeCodeLoader.isNativeCodeLoaded());
    write("in/a.zst", "data");
    write("plain", "data");
    run(echo().inputFormat(OwnText.class), "@/in", "@/out").refused("a.zst", "library");
    run(
            echo().outputFormat(SequenceFileOutputFormat.class),
            "--compress",
            "zst",
            "@/plain",
            "@/out")
        .refused("compress the output", "library");
  }

  @Test
  void aFileEditedAfterHadoopWroteItGivesItsNewContent() throws IOException {
    try (OutputStream out = FileSystem.getLocal(new Configuration()).create(hadoopPath("in/a"))) {
      out.write(utf8("old\n"));
    }
    Files.setLastModifiedTime(write("in/a", "new\n"), FileTime.from(Instant.now().plusSeconds(1)));
    assertThat(dir.resolve("in/.a.crc")).exists();
    assertThat(lines(echo(), "@/in")).containsExactly("new");
  }

  @Test
  void aPartThatRotsFailsItsChecksum() throws IOException {
    write("in/a", manyLines());
    run(echo(), "@/in", "@/first").succeeded();
    Path part = dir.resolve("first/part-m-00000");
    FileTime written = Files.getLastModifiedTime(part);
    byte[] bytes = Files.readAllBytes(part);
    bytes[bytes.length / 2] ^= 1;
    Files.setLastModifiedTime(Files.write(part, bytes), written);

    run(echo(), "@/first", "@/out").failed("Cannot read " + part, ".part-m-00000.crc");
    run(echo().maxSplitSize("100k"), "@/first", "@/out").failed("Cannot read " + part);
    run(new FieldsTest.SideFiles(), "--list", part.toString(), "@/in", "@/out").refused("damaged");
    assertThat(part).hasBinaryContent(bytes);
  }

  private static byte[] compress(Class<? extends CompressionCodec> codec, byte[] plain)
      throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out =
        ReflectionUtils.newInstance(codec, new Configuration()).createOutputStream(bytes)) {
      out.write(plain);
    }
    return bytes.toByteArray();
  }

  @ParameterizedTest
  @CsvSource({
    "org.apache.hadoop.io.compress.SnappyCodec,snappy",
    "org.apache.hadoop.io.compress.Lz4Codec,lz4"
  })
  void blockCodecsReadPastAnEmptyPartAndNoticeEveryCut(
      Class<? extends CompressionCodec> codec, String suffix) throws IOException {
    byte[] first = compress(codec, utf8("a\n"));
    byte[] large = compress(codec, manyLines());
    write("joined." + suffix, concat(first, compress(codec, new byte[0]), large));
    assertThat(String.join("\n", lines(echo(), "@/joined." + suffix)))
        .isEqualTo("a\n" + new String(manyLines(), UTF_8));

    for (int kept : new int[] {1, 3, 4, 6, 8, 9}) {
      write("cut." + suffix, concat(first, Arrays.copyOf(large, kept)));
      run(echo(), "@/cut." + suffix, "@/x").failed("cut." + suffix, "cut short");
    }
  }

  @Test
  void emptyBzip2StreamsAndNulPaddingAreNoDamage() throws IOException {
    byte[] empty = bzip2(new byte[0]);
    write(
        "a.bz2",
        concat(
            bzip2(concat(manyLines(), utf8("\n"))),
            concat(Collections.nCopies(40, empty).toArray(byte[][]::new)),
            bzip2(manyLines())));
    assertThat(lines(echo().maxSplitSize("60k"), "@/a.bz2")).hasSize(40_000);

    String padded = "abc" + "\0".repeat(100);
    write("padded", padded + "\nd\n");
    assertThat(lines(echo(), "@/padded")).containsExactly(padded, "d");
  }

  @Test
  void anEscapeThatHadoopTakesLiterallyIsNamed() throws IOException {
    write("lines", "a\u0001b\nc\u0001d\n");
    write("literal", "a\\nb\n");
    String delimiter = "-Dtextinputformat.record.delimiter=\\n";
    String separator = "-Dmapreduce.input.keyvaluelinerecordreader.key.value.separator=\\u0001";

    run(echo(), delimiter, "@/lines", "@/x").failed(dir + "/lines", "record.delimiter", "$'\\n'");
    run(pairs(), separator, "@/lines", "@/x").failed(dir + "/lines", "separator", "$'\\u0001'");
    assertThat(lines(echo(), delimiter, "@/literal")).containsExactly("a", "b", "");
  }

  @Test
  void recordDelimitersHoldAtAnySplitSizeAndMayBeControlCharacters() throws IOException {
    write("a", "a\n\n\nb");
    for (int size = 1; size <= 5; size++) {
      lines(
          echo().maxSplitSize("" + size).totalOrder().delimiter(",").lineEnd(";").quote(false),
          "-D",
          HadoopKeys.RECORD_DELIMITER + "=\n\n",
          "@/a");
      assertThat(output()).isEqualTo("\nb;a;");
    }
    write("b", "a\0b\0c\0");
    assertThat(lines(echo(), "-D", HadoopKeys.RECORD_DELIMITER + "=\0", "@/b"))
        .containsExactly("a", "b", "c");
  }

  @Test
  void keysAndValuesSplitAtTheFirstSeparator() throws IOException {
    write("a", "k\tv\tw\nalone\nx::y\n");
    assertThat(lines(pairs().delimiter("|"), "@/a")).containsExactly("k|v\tw", "alone|", "x::y|");
    assertThat(lines(pairs().delimiter("|"), "-D", HadoopKeys.KEY_VALUE_SEPARATOR + "=::", "@/a"))
        .contains("x|y");
  }

  @Test
  void aLineOverTheLimitIsAnError() throws IOException {
    write("in/a", "ok\ntoo long\n");
    run(echo(), "-Dmapreduce.input.linerecordreader.line.maxlength=5", "@/in", "@/out")
        .failed(dir + "/in/a", "offset 3");
  }

  @ParameterizedTest
  @CsvSource({
    "GBK,中文",
    "UTF-16,a",
    "UTF-16LE,a",
    "UTF-16BE,a",
    "x-UTF-16LE-BOM,a",
    "windows-1252,café"
  })
  void textInAnotherCharsetIsAnErrorUntilItIsNamed(String charset, String line) throws IOException {
    write("in/a", (line + "\nb").getBytes(charset));
    run(echo(), "@/in", "@/out").failed(dir + "/in/a", "byte offset", "--charset");
    assertThat(lines(echo(), "--charset", charset, "@/in")).containsExactly(line, "b");
  }

  @Test
  void badBytesAreFoundAtTheirOffsetOrPassedThroughRaw() throws IOException {
    byte[] bytes = concat(utf8("é\nab"), new byte[] {(byte) 0xFF, '\n'});
    write("in/a", bytes);
    run(echo(), "@/in", "@/out").failed("byte offset 5", "--charset raw");
    run(echo().charset("raw"), "@/in", "@/out").succeeded();
    assertThat(dir.resolve("out/part-m-00000")).hasBinaryContent(bytes);
  }

  @Test
  void gzipDataWithoutItsSuffixIsNamed() throws IOException {
    write("in/a.log", gzip(utf8("a\n")));
    run(echo(), "--charset", "ISO-8859-1", "@/in", "@/out").failed("a.log", "gzip");
  }

  @Test
  void aByteOrderMarkThatContradictsTheCharsetIsAnError() throws IOException {
    write("in/a", "\uFEFFcafé\n");
    run(echo(), "--charset", "windows-1252", "@/in", "@/out")
        .failed("byte order mark", "--charset UTF-8");
    run(echo(), "--charset", "nonsense", "@/in", "@/out").refused("Unknown charset");
  }

  /** Its first record tells it how to change the file {@code b} beside its own. */
  static class Meddler extends Echo {
    @Override
    protected void map(Object key, Text line, Context context) throws IOException {
      Path other =
          Path.of(((FileSplit) context.getInputSplit()).getPath().toUri()).resolveSibling("b");
      switch (line.toString()) {
        case "delete" -> Files.delete(other);
        case "truncate" -> Files.writeString(other, "1\n");
        case "append" -> Files.writeString(other, "3\n", StandardOpenOption.APPEND);
        default -> {}
      }
    }
  }

  static class OwnText extends TextInputFormat {}

  @ParameterizedTest
  @ValueSource(strings = {"delete", "truncate", "append"})
  void aFileThatChangesAfterListingFailsTheJob(String change) throws IOException {
    for (Class<?> format : List.of(TextInputFormat.class, OwnText.class)) {
      write("in/a", change);
      write("in/b", "1\n2\n");
      run(job(Meddler.class).combineSmallFiles().inputFormat(format), "@/in", "@/out")
          .failed("Cannot read " + dir + "/in/b");
    }
  }

  @Test
  void readingAheadIsBounded() throws Exception {
    for (int i = 0; i < 300; i++) {
      write("in/" + i, "x\n");
    }
    Configuration conf = new Configuration();
    conf.set("fs.other.impl", OtherFileSystem.class.getName());
    List<Piece> pieces = PlannedInput.plan(conf, "other:" + dir + "/in").pieces();
    OtherFileSystem.OPENED.set(0);
    try (SplitReader reader = PlannedInput.reader(conf, pieces)) {
      for (int read = 1; reader.nextPiece(); read++) {
        assertThat(OtherFileSystem.OPENED.get()).isLessThanOrEqualTo(read + 64);
      }
    }
    assertThat(OtherFileSystem.OPENED).hasValue(300);
  }
}
