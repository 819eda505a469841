package dev.annoop.tests.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.tests.JobTest;
import dev.annoop.tests.Packing;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.input.NLineInputFormat;
import org.apache.hadoop.mapreduce.lib.output.MultipleOutputs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchiveTest extends JobTest {
  /** Emits the file's path below {@code in}, and how many lines this instance has seen. */
  static class Where extends Echo {
    private int seen;

    @Override
    protected void map(Object key, Text line, Context context)
        throws IOException, InterruptedException {
      String path = ((FileSplit) context.getInputSplit()).getPath().toString();
      assertThat(context.getConfiguration().get("mapreduce.map.input.file")).isEqualTo(path);
      super.map(
          key, new Text(path.replaceFirst(".*/in/", "") + " " + ++seen + " " + line), context);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a.zip",
        "a.ZIP",
        "a.tar",
        "a.tgz",
        "a.tar.gz",
        "a.tar.bz2",
        "a.tar.xz",
        "a.tar.zst"
      })
  void anArchiveIsTheFolderThatItHolds(String name) throws IOException {
    write("in/plain", "p\n");
    write(
        "in/" + name,
        Packing.archive(
            name,
            "./one",
            "\uFEFFa\r\nb",
            "d/two.gz",
            gzip(utf8("c\n")),
            "d/empty.gz",
            "",
            "../../up",
            "u\n",
            "d/.hidden",
            "no\n",
            "__MACOSX/one",
            "no\n",
            "_SUCCESS",
            "no\n"));
    List<String> expected =
        List.of(
            "plain 1 p",
            name + "/one 1 a",
            name + "/one 2 b",
            name + "/d/two.gz 1 c",
            name + "/up 1 u");
    assertThat(lines(job(Where.class), "@/in")).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(lines(job(Where.class).combineSmallFiles().maxSplitSize("10"), "@/in"))
        .containsExactlyInAnyOrderElementsOf(expected);
    assertThat(dir.toFile().list()).containsExactlyInAnyOrder("in", "out");
  }

  @Test
  void filtersChooseTheArchiveAndNotItsMembers() throws IOException {
    write("in/a.zip", Packing.archive(".zip", "x.txt", "a\n"));
    write("in/b.tar", Packing.archive(".tar", "x.zip.txt", "b\n"));
    write("in/logs_$folder$", "marker\n");
    assertThat(lines(echo(), "--include", "*.zip", "@/in")).containsExactly("a");
    assertThat(lines(echo(), "@/in")).containsExactlyInAnyOrder("a", "b");
  }

  @Test
  void membersAreSampledAndSorted() throws IOException {
    List<String> all = new Random(1).longs(6000).mapToObj(Long::toString).toList();
    for (int archive = 0; archive < 2; archive++) {
      List<Object> members = new ArrayList<>();
      for (int from = archive * 3000; from < archive * 3000 + 3000; from += 10) {
        Collections.addAll(members, "m" + from, String.join("\n", all.subList(from, from + 10)));
      }
      String name = archive == 0 ? "a.zip" : "b.tgz";
      write("in/" + name, Packing.archive(name, members.toArray()));
    }
    JobSpec sort = echo().totalOrder();
    assertThat(lines(sort, "--reducers", "3", "@/in")).isEqualTo(all.stream().sorted().toList());
    assertThat(parts("out")).hasSize(3).allMatch(part -> part.lines().count() > 1700);
    assertThat(run(sort, "--dry-run", "--reducers", "3", "@/in", "@/dry").succeeded().out())
        .contains("2 files, read member by member", "6,000 keys");
  }

  @Test
  void membersThatWriteTheirOwnFilesDoNotCollide() throws IOException {
    write("in/a.zip", Packing.archive(".zip", "1", "1", "2", "2"));
    write("in/b.zip", Packing.archive(".zip", "3", "3", "4", "4"));
    write("in/c", "5");
    run(job(Beside.class), "@/in", "@/out").succeeded();
    assertThat(parts("out/side")).containsExactlyInAnyOrder("1\n", "2\n", "3\n", "4\n", "5\n");
  }

  static class Beside extends Echo {
    @Override
    protected void map(Object key, Text line, Context context)
        throws IOException, InterruptedException {
      MultipleOutputs<Text, NullWritable> outputs = new MultipleOutputs<>(context);
      outputs.write(line, NullWritable.get(), "side/part");
      outputs.close();
    }
  }

  @Test
  void whatCannotBeReadIsNamed() throws IOException {
    write("nested.tar", Packing.archive(".tar", "d/inner.zip", Packing.archive(".zip", "x", "x")));
    run(echo(), "@/nested.tar", "@/x")
        .failed("nested.tar/d/inner.zip", "archive inside an archive");
    write("twice.tar", Packing.archive(".tar", "x", "old", "./x", "new"));
    run(echo(), "@/twice.tar", "@/x").failed("twice.tar", "holds x twice");
    for (String name : List.of("a.7z", "a.rar")) {
      write(name, "x");
      run(echo(), "@/" + name, "@/x").refused(name, "does not read");
    }
    write("renamed.txt", Packing.archive(".zip", "x", "x"));
    run(echo(), "@/renamed.txt", "@/x").failed("renamed.txt", "zip");
    write("a.tar", Packing.archive(".tar", "x", "x"));
    run(job(Echo.class).inputFormat(NLineInputFormat.class), "@/a.tar", "@/x")
        .refused("a.tar", "would take its bytes for lines");
  }

  @Test
  void wholeFilesAreUnpackedAndDecompressedAsAsked() throws IOException {
    byte[] zip = Packing.archive(".zip", "d/m.gz", gzip(utf8("member")));
    byte[] packed = Packing.compress(".xz", utf8("file"));
    write("in/s/a.zip", zip);
    write("in/b.xz", packed);
    assertThat(lines(sizes(), "@/in")).containsExactlyInAnyOrder("s/a.zip " + zip.length, "b.xz 4");
    assertThat(lines(sizes().unpack(true), "@/in"))
        .containsExactlyInAnyOrder("s/a.zip/d/m.gz 6", "b.xz 4");
    assertThat(lines(sizes().decompress(false), "@/in/b.xz"))
        .containsExactly("b.xz " + packed.length);
    assertThat(lines(sizes().unpack(true), "@/in/s/a.zip")).containsExactly("d/m.gz 6");
  }

  private static JobSpec sizes() {
    return job(Sizes.class).wholeFile(Text.class, BytesWritable.class).relativePaths(true);
  }

  static class Sizes extends Mapper<Text, BytesWritable, Text, NullWritable> {
    @Override
    protected void map(Text path, BytesWritable bytes, Context context)
        throws IOException, InterruptedException {
      context.write(new Text(path + " " + bytes.getLength()), NullWritable.get());
    }
  }

  @Test
  void zstdIsWrittenWithoutHadoopsNativeLibrary() throws IOException {
    write("in/a", "one\ntwo\n");
    run(echo(), "--compress", "zstd", "@/in", "@/packed").succeeded();
    try (InputStream in =
        new com.github.luben.zstd.ZstdInputStream(
            Files.newInputStream(dir.resolve("packed/part-m-00000.zst")))) {
      assertThat(in).hasContent("one\ntwo\n");
    }
  }

  @Test
  void anEarlyEncryptedMemberOfALargeZipIsNoDamageToSkip() throws IOException {
    Object[] members = new Object[2 * 3000];
    for (int i = 0; i < members.length; i += 2) {
      members[i] = "member-" + i + "-" + "x".repeat(100);
      members[i + 1] = "a\n";
    }
    byte[] zip = Packing.archive("a.zip", members);
    // The flag in the first member's own header, which one damaged bit could set.
    zip[6] |= 1;
    write("in/a.zip", zip);
    run(echo(), "@/in", "@/out").failed("is damaged");

    zip[new String(zip, ISO_8859_1).indexOf("PK\1\2") + 8] |= 1;
    write("in/a.zip", zip);
    run(echo(), "--skip-bad-files=1", "@/in", "@/out").failed("member-0-", "is encrypted");
  }
}
