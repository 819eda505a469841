package dev.annoop.it.workflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.annoop.CombineSmallFiles;
import dev.annoop.MapReduceJob;
import dev.annoop.OutputRows;
import dev.annoop.Param;
import dev.annoop.PartitionBy;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.SideOutput;
import dev.annoop.Step;
import dev.annoop.Workflow;
import dev.annoop.examples.rows.PageRankDriver;
import dev.annoop.examples.rows.SpendDriver;
import dev.annoop.examples.rows.TfIdfDriver;
import dev.annoop.harness.Oracles;
import dev.annoop.harness.RowJobs;
import dev.annoop.harness.TextFiles;
import dev.annoop.runtime.BadRecordException;
import dev.annoop.runtime.Flow;
import dev.annoop.runtime.JobException;
import dev.annoop.runtime.JoinReducer;
import dev.annoop.runtime.Output;
import dev.annoop.runtime.Records;
import dev.annoop.testing.JobTester;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Workflows on the local runner. */
class WorkflowIT {
  @TempDir Path dir;

  enum Stat {
    LINES
  }

  enum Plan {
    PLAIN,
    NO_FINISH,
    DISCARDED,
    THROW,
    MISSING_INPUT
  }

  @Workflow
  static class Tally {
    @Param Plan plan = Plan.PLAIN;
    @Param String labels = "";

    void run(Flow flow) {
      if (plan == Plan.MISSING_INPUT) {
        flow.run(new SplitDriver(), flow.input("/no/such/input"));
      }
      Records<Text, LongWritable> words = flow.run(new SplitDriver(), flow.input());
      if (plan == Plan.DISCARDED) {
        words.discard();
      } else if (plan == Plan.THROW) {
        throw new IllegalStateException("as planned, after " + words.count());
      }
      Records<String, Long> counts = flow.run(new CheckDriver(), words);
      if (plan != Plan.NO_FINISH) {
        flow.finish(
            new LabelDriver(), labels.isEmpty() ? flow.input() : flow.input(labels), counts);
      }
    }

    @CombineSmallFiles
    @MapReduceJob(reducer = LongSumReducer.class)
    static class SplitMapper extends Mapper<Object, Text, Text, LongWritable> {
      @SideOutput Output<String> notes;

      @Override
      protected void map(Object offset, Text line, Context context)
          throws IOException, InterruptedException {
        if (line.toString().equals("bad")) {
          throw new BadRecordException("as told");
        }
        context.getCounter(Stat.LINES).increment(1);
        if (line.toString().startsWith("#")) {
          notes.write(line.toString());
        } else {
          context.write(line, new LongWritable(1));
        }
      }
    }

    @Step
    @MapReduceJob(reducers = 0)
    static class CheckMapper extends Mapper<Text, LongWritable, String, Long> {
      @SideOutput Output<String> notes;

      @Override
      protected void map(Text word, LongWritable count, Context context)
          throws IOException, InterruptedException {
        if (word.toString().equals("fail")) {
          throw new IllegalArgumentException("as told");
        }
        if (count.get() > 1) {
          notes.write("twice " + word);
        }
        context.write(word.toString(), count.get());
      }
    }

    static class LabelsMapper extends Mapper<Long, String, String, String> {
      @Override
      protected void map(Long offset, String line, Context context)
          throws IOException, InterruptedException {
        context.write(line.toLowerCase(Locale.ROOT), line);
      }
    }

    @Step
    static class CountsMapper extends Mapper<String, Long, String, Long> {}

    @MapReduceJob(mappers = {LabelsMapper.class, CountsMapper.class})
    static class LabelReducer extends JoinReducer<String, String, Long, String, Long> {
      @Override
      protected void join(String word, List<String> labels, Iterable<Long> counts, Context context)
          throws IOException, InterruptedException {
        for (long count : counts) {
          context.write(labels.isEmpty() ? word : labels.get(0), count);
        }
      }
    }
  }

  @Test
  void sideOutputsAndSkipListsOfEarlierStepsReachTheOutput() throws IOException {
    TextFiles.write(dir.resolve("labels"), "A\n");
    JobTester.Run run =
        JobTester.of(
                new TallyDriver().withLabels(dir + "/labels").withSkipBadRecords(1).withReducers(2))
            .file("a", "a\n#note\nb\nbad\na\n")
            .run();
    assertThat(run.lines()).containsExactlyInAnyOrder("A\t2", "b\t1");
    assertThat(run.parts()).hasSize(2);
    assertThat(run.sideLines("notes")).containsExactly("#note", "twice a");
    assertThat(run.sideLines("skipped")).singleElement().asString().contains("line 4", "as told");
    assertThat(run.counter(Stat.LINES)).isEqualTo(4);
    assertThat(run.result().skippedRecords()).isEqualTo(1);
    assertThat(run.result().summary())
        .containsSubsequence(
            "tally, step 1 (split) finished",
            "tally, step 2 (check) finished",
            "tally, step 3 (label) finished",
            "after 3 steps");
  }

  @Row
  record Count(String word, long count) {}

  @Workflow
  static class Filing {
    @Param boolean greedy;

    void run(Flow flow) throws Throwable {
      ByWordDriver last = greedy ? new ByWordDriver().withOverwriteAll() : new ByWordDriver();
      flow.finish(last, flow.run(new SplitDriver(), flow.input()));
    }

    @Step
    @OutputRows(RowFormat.CSV)
    @PartitionBy("word")
    @MapReduceJob(reducers = 0)
    static class ByWordMapper extends Mapper<Text, LongWritable, NullWritable, Count> {
      @Override
      protected void map(Text word, LongWritable count, Context context)
          throws IOException, InterruptedException {
        context.write(NullWritable.get(), new Count(word.toString(), count.get()));
      }
    }
  }

  @Test
  void aPartitionedLastStepReplacesItsPartitionsAndKeepsEarlierSideOutputs() throws IOException {
    String first = TextFiles.write(dir.resolve("first"), "a\nb\n#note\n").toString();
    String second = TextFiles.write(dir.resolve("second"), "b\nb\n").toString();
    String out = dir + "/out";
    new FilingDriver().execute("-Dmapreduce.output.basename=x", first, out);
    assertThat(dir.resolve("out/_notes")).isNotEmptyDirectory();

    assertThatThrownBy(() -> new FilingDriver().execute("--overwrite", second, out))
        .hasMessageContaining("say what to replace")
        .matches(e -> ((JobException) e).isRefusal());
    assertThatThrownBy(
            () -> new FilingDriver().execute("--greedy", "--overwrite=partitions", second, out))
        .hasMessageContaining("cannot have --overwrite");

    new FilingDriver().execute("--overwrite=partitions", second, out);
    assertThat(RowJobs.read(dir.resolve("out"), RowFormat.CSV, Count.class))
        .containsExactly(new Count("a", 1), new Count("b", 2));
    assertThat(dir.resolve("out/_notes")).isNotEmptyDirectory();
  }

  @Test
  void emptyInputGivesEmptyOutput() {
    assertThat(JobTester.of(new TallyDriver()).run().lines()).isEmpty();
  }

  /** Runs onto an earlier output, which must stay, and checks that no scratch folder does. */
  private JobException failureOf(TallyDriver driver, String input, String... options)
      throws IOException {
    TextFiles.write(dir.resolve("in/a"), input);
    TextFiles.write(dir.resolve("out/part-r-00000"), "earlier");
    // A folder of its own, since other JVMs run tests too.
    Path temp = Path.of("target/workflow-scratch").toAbsolutePath();
    temp.toFile().mkdirs();
    String usual = System.setProperty("java.io.tmpdir", temp.toString());
    List<String> before = List.of(temp.toFile().list());
    JobException failure =
        catchThrowableOfType(
            JobException.class,
            () ->
                driver.execute(
                    Stream.concat(Stream.of(options), Stream.of(dir + "/in", dir + "/out"))
                        .toArray(String[]::new)));
    System.setProperty("java.io.tmpdir", usual);
    assertThat(dir.resolve("out").toFile().list()).containsExactly("part-r-00000");
    assertThat(temp.toFile().list())
        .noneMatch(name -> name.startsWith("annoop-") && !before.contains(name));
    return failure;
  }

  @Test
  void aFailureNamesItsStep() throws IOException {
    JobException failure = failureOf(new TallyDriver(), "fail\n", "--overwrite");
    assertThat(failure)
        .hasMessageStartingWith("tally, step 2 (check) failed")
        .hasCauseInstanceOf(IllegalArgumentException.class);
    assertThat(failure.isRefusal()).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "NO_FINISH | false | without a call to finish",
        "DISCARDED | false | have been discarded",
        "THROW | false | as planned, after 1",
        "MISSING_INPUT | true | /no/such/input does not exist"
      })
  void mistakesOfTheWorkflowItselfAreExplained(Plan plan, boolean refusal, String message)
      throws IOException {
    JobException failure = failureOf(new TallyDriver().withPlan(plan), "a\n", "--overwrite");
    assertThat(failure).hasMessageContaining(message);
    assertThat(failure.isRefusal()).isEqualTo(refusal);
  }

  @Test
  void optionsAndPathsAreCheckedBeforeTheFirstStep() throws IOException {
    // The second step would fail on this input.
    String input = "fail\n";
    Map<String, JobException> refusals =
        Map.of(
            "already exists", failureOf(new TallyDriver(), input),
            "Unknown option", failureOf(new TallyDriver(), input, "--overwrite", "--label=x"),
            "does not exist", failureOf(new TallyDriver(), input, "--overwrite", dir + "/gone"),
            "holds the input",
                failureOf(new TallyDriver(), input, "--overwrite", dir + "/out/part-r-00000"),
            "no --detach", failureOf(new TallyDriver().withDetach(true), input, "--overwrite"),
            "nope", failureOf(new TallyDriver(), input, "--overwrite", "--compress=nope"));
    refusals.forEach(
        (message, refusal) -> {
          assertThat(refusal).hasMessageContaining(message);
          assertThat(refusal.isRefusal()).as(message).isTrue();
        });
  }

  @Test
  void aStepDoesNotRunByItself() {
    assertThatThrownBy(JobTester.of(new CheckDriver()).file("a", "x")::run)
        .hasMessageContaining("only an earlier step's records");
  }

  @Test
  void tfIdfEqualsDuckDbs() throws Exception {
    Oracles.writeDocuments(dir.resolve("in"));
    new TfIdfDriver().withReducers(2).execute(dir + "/in", dir + "/out");
    Oracles.checkTfIdf(dir.resolve("in"), TextFiles.parts(dir.resolve("out")));
  }

  @Test
  void pageRankEqualsAPowerIteration() throws Exception {
    TextFiles.write(dir.resolve("links.csv"), Oracles.links());
    new PageRankDriver().withReducers(2).execute(dir + "/links.csv", dir + "/out");
    assertThat(Oracles.checkPageRank(0.01, TextFiles.parts(dir.resolve("out")))).isBetween(4, 30);
  }

  @Test
  void theJoinExample() {
    JobTester.Run run =
        JobTester.of(new SpendDriver())
            .input("users")
            .file("a.csv", "id,name\n1,first\n2,second")
            .input("orders")
            .file("a.json", "{\"user_id\": 1, \"cents\": 5}")
            .run();
    assertThat(run.lines()).containsExactly("first\t5", "second\t0");
  }
}
