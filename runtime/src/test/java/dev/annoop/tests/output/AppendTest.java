package dev.annoop.tests.output;

import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.RowFormat;
import dev.annoop.runtime.JobResult;
import dev.annoop.tests.SalesTableFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.apache.log4j.Appender;
import org.apache.log4j.Logger;
import org.apache.log4j.spi.LoggingEvent;
import org.apache.log4j.varia.NullAppender;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs that add to a folder, alone and at once. */
class AppendTest extends SalesTableFixture {
  @Test
  void eachRunAddsFilesOfItsOwn() throws IOException {
    write("a", "1 tea\n2 jam\n");
    write("b", "2 egg\n");
    run(sales(), "--append", "@/a", "@/out").succeeded();
    JobResult second = execute("--append", "@/b", "@/out");
    assertThat(rows()).containsExactly("1 tea", "2 egg", "2 jam");
    assertThat(second.outputFiles()).isEqualTo(1);
    assertThat(second.outputBytes()).isEqualTo("item\negg\n".length());
    assertThat(dir.resolve("out").toFile().list())
        .containsOnly("day=1", "day=2", "_SUCCESS", "._SUCCESS.crc");
  }

  @Test
  void textIsAppendedInTheOrderOfTheRunsWhateverItsBaseName() throws IOException {
    writeNamed("a", "b", "c");
    run(echo(), "@/in/a", "@/out").succeeded();
    run(echo(), "--append", "-Dmapreduce.output.basename=part", "@/in/b", "@/out").succeeded();
    run(echo(), "--append", "-Dmapreduce.output.basename=part", "@/in/c", "@/out").succeeded();
    assertThat(parts("out")).containsExactly("a\n", "b\n", "c\n");
  }

  @Test
  void aFailedRunAddsNothing() throws IOException {
    write("a", "1 tea\n");
    write("b", "1 jam\nfail\n");
    run(sales(), "--append", "@/a", "@/out").succeeded();
    run(sales(), "--append", "@/b", "@/out").failed("as told");
    assertThat(rows()).containsExactly("1 tea");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "CSV|true|part-0.csv|item|holds part-0.csv",
        "CSV|true|month=1/part-0.csv|item|no folder of the column day",
        "CSV|true|day=1/hour=2/part-0.csv|item|holds day=1/hour=2",
        "CSV|false|day=1/part-0.csv|item|no @PartitionBy",
        "CSV|true|day=1/part-0.json|{}|the format is JSON",
        "CSV|true|day=1/part-0.ndjson|{}|the format is JSON",
        "CSV|true|day=1/a.csv.parquet|PAR1|the format is PARQUET",
        "CSV|true|day=1/000000_0|PAR1|the format is PARQUET",
        "CSV|false|part-0.csv|item,day|the header 'day,item'",
        "JSON|true|day=1/part-0.json|{\"item\": 5}|the column item is a number",
        "JSON|true|day=1/part-0.json|{\"thing\": 5}|none of them"
      })
  void anotherKindOfTableIsRefused(
      RowFormat format, boolean partitioned, String file, String content, String cause)
      throws IOException {
    write("a", "1 tea\n");
    write("out/" + file, content + "\n");
    run(
            partitioned ? unpartitioned(format).partitionBy("day") : unpartitioned(format),
            "--append",
            "@/a",
            "@/out")
        .refused(cause);
  }

  @Test
  void whatCannotGoWithItIsRefused() throws IOException {
    write("a", "1 tea\n");
    run(pairs().totalOrder(), "--append", "@/a", "@/out").refused("@TotalOrder");
    run(sales(), "--append", "--overwrite=all", "@/a", "@/out").refused("Give one of them");
    run(sales(), "--only-new", "--overwrite=partitions", "@/a", "@/out").refused("one late file");
    run(sales(), "--min-age", "5m", "@/a", "@/out").refused("need --only-new");
    run(sales(), "--only-new", "--min-age", "5", "@/a", "@/out").refused("such as 30s");
    run(sales(), "--append", "@/a", "@/a").refused("no table's folder");
  }

  @ParameterizedTest
  @CsvSource({
    "--append, --append, 1, , 1 jam|1 tea|2 old",
        "--append, --overwrite=partitions, 1, , 1 jam|1 tea|2 old",
        "--overwrite=partitions, --overwrite=partitions, 2, , 1 tea|2 jam",
    "--overwrite=partitions, --append, 2, , 1 tea|2 jam|2 old",
        "--overwrite=partitions, --append, 1, Another run, 1 jam|2 old",
        "--overwrite=partitions, --overwrite=partitions, 1, Another run, 1 jam|2 old",
    "--append, --overwrite=all, 1, Another run, 1 jam",
        "--overwrite=all, --append, 1, Another run, 1 jam|2 old"
  })
  void runsOverlapUnlessTheyReallyConflict(
      String outer, String inner, String day, String failure, String rows) throws Exception {
    write("old", "2 old\n");
    write("a", "1 tea\n");
    write("b", day + " jam\n");
    execute("@/old", "@/out");
    String outcome = around(() -> execute(inner, "@/b", "@/out"), outer, "@/a", "@/out");
    assertThat(outcome.isEmpty()).as(outcome).isEqualTo(failure == null);
    assertThat(rows()).containsExactly(rows.split("\\|", -1));
    assertThat(dir.resolve("out/_SUCCESS")).exists();
  }

  @Test
  void manyRunsAtOnceAllSucceed() throws IOException {
    List<String> expected =
        IntStream.range(0, 6).mapToObj(run -> run % 2 + " item" + run).sorted().toList();
    for (String line : expected) {
      write("in/" + line, line);
    }
    ExecutorService pool = Executors.newCachedThreadPool();
    expected.stream()
        .map(
            line ->
                CompletableFuture.runAsync(
                    () -> execute("--append", "@/in/" + line, "@/out"), pool))
        .toList()
        .forEach(CompletableFuture::join);
    pool.shutdown();
    assertThat(rows()).isEqualTo(expected);
  }

  @Test
  void deadWorkGoesOnceItsLockOrItsAgeShowsThat() throws IOException {
    write("a", "1 tea\n");
    write(
        "out/_annoop-killed/running", Files.readString(Path.of("/proc/sys/kernel/random/boot_id")));
    // Hosts that share a disk may each have locks of their own.
    write("out/_annoop-other-host/running", "another system");
    Files.setLastModifiedTime(
        write("out/_annoop-old/started", ""),
        FileTime.from(Instant.now().minus(Duration.ofDays(8))));
    write("out/_annoop-elsewhere/started", "");
    execute("--append", "@/a", "@/out");
    assertThat(dir.resolve("out").toFile().list())
        .filteredOn(name -> name.startsWith("_annoop"))
        .containsOnly("_annoop-elsewhere", "_annoop-other-host");
  }

  /** The mark is a plain lease, or a lock that was taken on another host. */
  @ParameterizedTest
  @ValueSource(strings = {"", "another system"})
  void aRunThatWaitsItsTurnSaysSoOnce(String mark) throws IOException {
    mayLeaveWork = true;
    write("in/a", "1 tea\n");
    run(sales(), "--append", "@/in", "@/out").succeeded();
    Path lease = write("out/_annoop-0/publishing", mark);
    List<String> warnings = new CopyOnWriteArrayList<>();
    Appender listener =
        new NullAppender() {
          @Override
          public synchronized void doAppend(LoggingEvent event) {
            warnings.add(event.getRenderedMessage());
            // The lease has a second left, in which the run tries several times.
            lease.toFile().setLastModified(System.currentTimeMillis() - 29_000);
          }
        };
    Logger log = Logger.getLogger("dev.annoop.runtime.internal.output.publish.PublishLock");
    log.addAppender(listener);
    try {
      run(sales(), "--append", "@/in", "@/out").succeeded();
    } finally {
      log.removeAppender(listener);
    }
    assertThat(warnings)
        .singleElement()
        .asString()
        .contains("Another run is publishing", "up to 20 minutes");
    assertThat(rows()).containsExactly("1 tea", "1 tea");
  }
}
