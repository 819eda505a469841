package dev.annoop.tests.input;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.runtime.BadRecordException;
import dev.annoop.runtime.JobResult;
import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.tests.JobTest;
import dev.annoop.tests.Packing;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.hdfs.BlockMissingException;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.token.SecretManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SkippingTest extends JobTest {
  private static final AtomicInteger MAPPED = new AtomicInteger();

  static class Picky extends Echo {
    @Override
    protected void map(Object key, Text line, Context context)
        throws IOException, InterruptedException {
      MAPPED.incrementAndGet();
      switch (line.toString()) {
        case "bad" -> throw new BadRecordException("not \"good\"");
        case "bug" -> throw new IllegalStateException("a bug");
        case "late" -> {
          super.map(key, line, context);
          throw new BadRecordException("too late");
        }
        default -> super.map(key, line, context);
      }
    }
  }

  static class OldPicky extends org.apache.hadoop.mapred.MapReduceBase
      implements org.apache.hadoop.mapred.Mapper<Object, Text, Text, NullWritable> {
    @Override
    public void map(
        Object key,
        Text line,
        org.apache.hadoop.mapred.OutputCollector<Text, NullWritable> out,
        org.apache.hadoop.mapred.Reporter reporter)
        throws IOException {
      if (line.toString().equals("bad")) {
        throw new BadRecordException("no");
      }
      out.collect(line, NullWritable.get());
    }
  }

  static List<String> listed(Path output) throws IOException {
    List<String> items = new ArrayList<>();
    try (Stream<Path> lists = Files.list(output.resolve("_skipped"))) {
      for (Path list : lists.sorted().toList()) {
        items.addAll(Files.readAllLines(list));
      }
    }
    return items;
  }

  /** Many good lines come before the damage. */
  private void writeCut(String name) throws IOException {
    byte[] whole =
        gzip(
            utf8(new Random(1).longs(20_000).mapToObj(n -> "lost " + n + "\n").collect(joining())));
    write(name, Arrays.copyOf(whole, whole.length - 20));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void badFilesCountWholeOrNotAtAllAcrossTasks(boolean combined) throws IOException {
    JobSpec spec = combined ? echo() : job(Echo.class);
    writeNamed("a", "c", "e");
    writeCut("in/b.gz");
    writeCut("in/d.gz");
    for (String limit : List.of("2", "40%")) {
      assertThat(lines(spec, "--threads", "2", "--skip-bad-files", limit, "@/in"))
          .containsExactlyInAnyOrder("a", "c", "e");
      assertThat(listed(dir.resolve("out")))
          .containsExactlyInAnyOrder(
              "{\"file\":\"file:"
                  + dir
                  + "/in/b.gz\",\"place\":\"file\",\"reason\":\"the compressed data is cut"
                  + " short\"}",
              "{\"file\":\"file:"
                  + dir
                  + "/in/d.gz\",\"place\":\"file\",\"reason\":\"the compressed data is cut"
                  + " short\"}");
    }
    for (String limit : List.of("1", "39%")) {
      run(spec, "--threads", "4", "--skip-bad-files", limit, "@/in", "@/x")
          .failed("--skip-bad-files " + limit);
    }
    run(spec, "--skip-bad-records", "100%", "@/in", "@/x").failed("cut short");
    assertThat(dir.resolve("x")).doesNotExist();
  }

  @Test
  void aBadMemberLeavesTheRestOfItsArchive() throws IOException {
    write(
        "in/a.zip", Packing.archive(".zip", "a", "a", "b.gz", "not gzip", "c", "c", "d.rar", "x"));
    write("in/e.7z", "x");
    JobResult result = driver(echo()).execute(args("--skip-bad-files", "3", "@/in", "@/out"));
    assertThat(output()).isEqualTo("a\nc\n");
    assertThat(result.skippedFiles()).isEqualTo(3);
    assertThat(result.summary()).contains("3 files", "_skipped");
    assertThat(String.join("", listed(dir.resolve("out"))))
        .contains("a.zip/b.gz", "a.zip/d.rar", "e.7z");
  }

  @Test
  void aFileThatIsGoneIsBad() throws IOException {
    writeNamed("a", "b");
    assertThat(lines(job(Remover.class).combineSmallFiles(), "--skip-bad-files", "1", "@/in"))
        .hasSize(1);
    assertThat(listed(dir.resolve("out"))).hasSize(1);
  }

  static class Remover extends Echo {
    @Override
    protected void cleanup(Context context) {
      FileUtil.fullyDeleteContents(
          new File(((FileSplit) context.getInputSplit()).getPath().getParent().toUri()));
    }
  }

  @ParameterizedTest
  @ValueSource(classes = {Picky.class, OldPicky.class})
  void recordsThatCannotBeDecodedOrAreRejected(Class<?> mapper) throws IOException {
    write("in/a", concat(utf8("one\nbad\n"), new byte[] {(byte) 0xFF}, utf8("\ntwo\n")));
    write("in/b", "bad\nthree\n");
    for (String limit : List.of("3", "50%")) {
      assertThat(lines(job(mapper), "--skip-bad-records", limit, "@/in"))
          .containsExactly("one", "two", "three");
      assertThat(listed(dir.resolve("out")))
          .map(item -> item.replaceFirst(".*/in/(.)\",\"place\":\"(.*?)\".*", "$1 $2"))
          .containsExactly("a line 2", "a line 3", "b line 1");
    }
    run(job(mapper), "--skip-bad-records", "2", "@/in", "@/x").failed("--skip-bad-records 2");
    run(job(mapper), "--skip-bad-records", "49%", "@/in", "@/x").failed("3 of 6 records");
    run(job(mapper), "--skip-bad-files", "9", "@/in/b", "@/x").failed("in/b, line 1");
  }

  @Test
  void nothingElseIsSkipped() throws IOException {
    write("bug", "bug\n");
    write("late", "late\n");
    write("long", "x".repeat(100) + "\n");
    String[] all = {"--skip-bad-records=100%", "--skip-bad-files=100%"};
    run(job(Picky.class), all[0], all[1], "@/bug", "@/x").failed("a bug");
    run(job(Picky.class), all[0], all[1], "@/late", "@/x").failed("has written for it");
    run(
            job(Picky.class),
            all[0],
            all[1],
            "-Dmapreduce.input.linerecordreader.line.maxlength=10",
            "@/long",
            "@/x")
        .failed("longer than");
  }

  @ParameterizedTest
  @ValueSource(strings = {"10", "0.1%"})
  void aRunFarPastItsLimitStopsEarly(String limit) throws IOException {
    for (int file = 0; file < 5; file++) {
      write("in/" + file, "bad\n".repeat(20_000));
    }
    MAPPED.set(0);
    run(job(Picky.class), "--threads=1", "--skip-bad-records", limit, "@/in", "@/x")
        .failed("--skip-bad-records");
    assertThat(MAPPED.get()).isBetween(1, 20_000);
  }

  @Test
  void theSamplerSkipsTheSameInput() throws IOException {
    List<String> good = new Random(2).longs(3000).mapToObj(Long::toString).toList();
    write("in/a", "bad\n" + String.join("\n", good));
    writeCut("in/b.gz");
    assertThat(
            lines(
                job(Picky.class).totalOrder(),
                "--reducers=3",
                "--skip-bad-files=1",
                "--skip-bad-records=1",
                "@/in"))
        .isEqualTo(good.stream().sorted().toList());
    assertThat(parts("out")).hasSize(3).allMatch(part -> part.lines().count() > 850);
    assertThat(listed(dir.resolve("out"))).hasSize(2);
  }

  @Test
  void aCleanRunListsNothingAndReplacesAnEarlierList() throws IOException {
    write("in/a", "bad\n");
    run(job(Picky.class), "--skip-bad-records=1", "@/in", "@/out").succeeded();
    write("in/a", "good\n");
    run(job(Picky.class), "--skip-bad-records=1", "--overwrite", "@/in", "@/out").succeeded();
    assertThat(dir.resolve("out/_skipped")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"-1", "101%", "some", "1.5"})
  void aLimitIsACountOrAShare(String limit) {
    run(echo(), "--skip-bad-files=" + limit, "@/in", "@/x").refused("--skip-bad-files", limit);
  }

  /** Fails on each file named {@code b.gz}, when it is opened or when it is first read. */
  static class Outage extends RawLocalFileSystem {
    @Override
    public URI getUri() {
      return URI.create("outage:///");
    }

    private IOException failure() {
      return switch (getConf().get("failure")) {
        case "token" -> new SecretManager.InvalidToken("token is expired");
        case "nodes" -> new BlockMissingException("b.gz", "Could not obtain block", 0);
        case "forbidden" -> new AccessControlException("Permission denied: user=job");
        default -> new IOException("503 Slow Down");
      };
    }

    @Override
    public FSDataInputStream open(org.apache.hadoop.fs.Path path, int buffer) throws IOException {
      if (!path.getName().equals("b.gz")) {
        return super.open(path, buffer);
      }
      if (!getConf().getBoolean("late", false)) {

        throw failure();
      }

      return new FSDataInputStream(
          new FSInputStream() {
            @Override
            public int read() throws IOException {
              throw failure();
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
              throw failure();
            }

            @Override
            public void seek(long position) {}

            @Override
            public long getPos() {
              return 0;
            }

            @Override
            public boolean seekToNewSource(long position) {
              return false;
            }
          });
    }
  }

  private Run duringOutage(JobSpec spec, String failure, boolean late) throws IOException {
    writeNamed("a");
    write("in/b.gz", gzip(utf8("b\n")));
    return run(
        spec,
        "-Dfs.outage.impl=" + Outage.class.getName(),
        "-Dfs.outage.impl.disable.cache=true",
        "-Dfailure=" + failure,
        "-Dlate=" + late,
        "--skip-bad-files=5",
        "outage:@/in",
        "@/out");
  }

  @ParameterizedTest
  @CsvSource({
    "token,false,expired",
    "nodes,true,obtain block",
    "other,false,Slow Down",
    "other,true,Slow Down"
  })
  void aGoodFileIsNotSkippedForItsStoresFailure(String failure, boolean late, String message)
      throws IOException {
    duringOutage(echo(), failure, late).failed(message);
    duringOutage(job(Echo.class), failure, late).failed(message);
  }

  @Test
  void aForbiddenFileIsSkipped() throws IOException {
    duringOutage(echo(), "forbidden", false).succeeded();
    assertThat(output()).isEqualTo("a\n");
  }
}
