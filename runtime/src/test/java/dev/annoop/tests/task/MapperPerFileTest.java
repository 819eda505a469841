package dev.annoop.tests.task;

import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.tests.JobTest;
import java.io.File;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.MapContext;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.MultipleOutputs;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MapperPerFileTest extends JobTest {
  private static String fileOf(MapContext<?, ?, ?, ?> context) {
    String path = ((FileSplit) context.getInputSplit()).getPath().toString();
    assertThat(context.getConfiguration().get("mapreduce.map.input.file")).isEqualTo(path);
    assertThat(context.getConfiguration().get("map.input.file", "none")).isEqualTo(path);
    return new File(path).getName();
  }

  /** Skips a header, reads the file's name in setup, and totals in cleanup. */
  static class PerFile extends Echo {
    private String file;
    private int lines;

    @Override
    protected void setup(Context context) {
      file = fileOf(context);
    }

    @Override
    protected void map(Object key, Text line, Context context)
        throws IOException, InterruptedException {
      if (lines++ > 0) {
        super.map(key, new Text(file + " " + line), context);
      }
    }

    @Override
    protected void cleanup(Context context) throws IOException, InterruptedException {
      assertThat(context.getProgress()).isBetween(0f, 1f);
      super.map(null, new Text(fileOf(context) + " has " + lines), context);
    }
  }

  static class Numbering extends Echo {
    private int seen;

    @Override
    protected void map(Object key, Text line, Context context)
        throws IOException, InterruptedException {
      super.map(key, new Text(++seen + " " + fileOf(context)), context);
    }
  }

  static class AsksConfiguration extends Echo {
    @Override
    protected void setup(Context context) {
      context.setStatus(context.getConfiguration().get("map.input.file"));
    }
  }

  static class FirstLineOnly extends Echo {
    @Override
    public void run(Context context) throws IOException, InterruptedException {
      if (context.nextKeyValue()) {
        map(null, context.getCurrentValue(), context);
      }
    }
  }

  static class SlowSetup extends Echo {
    @Override
    protected void setup(Context context) throws InterruptedException {
      Thread.sleep(300);
    }
  }

  /** Names side files and records after its task. */
  static class UsesTaskNumber extends Echo {
    @Override
    protected void setup(Context context) throws IOException, InterruptedException {
      org.apache.hadoop.fs.Path side = FileOutputFormat.getPathForWorkFile(context, "side", "");
      side.getFileSystem(context.getConfiguration()).create(side).close();
      MultipleOutputs<Text, NullWritable> outputs = new MultipleOutputs<>(context);
      outputs.write(new Text(fileOf(context)), NullWritable.get(), "named");
      outputs.close();
      int task = context.getTaskAttemptID().getTaskID().getId();
      super.map(
          null,
          new Text(task + " " + context.getConfiguration().get(MRJobConfig.TASK_PARTITION)),
          context);
    }

    @Override
    protected void map(Object key, Text line, Context context) {}
  }

  @BeforeEach
  void input() throws IOException {
    write("in/a", "head a\n1\n2\n");
    write("in/b", "");
    write("in/c", "head c\n3\n");
  }

  @Test
  void combiningDoesNotChangeWhatAMapperComputes() throws IOException {
    List<String> expected = List.of("a 1", "a 2", "a has 3", "b has 0", "c 3", "c has 2");
    assertThat(lines(job(PerFile.class), "@/in")).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(lines(job(PerFile.class).combineSmallFiles(), "@/in")).isEqualTo(expected);
    assertThat(parts("out")).hasSize(1);
    assertThat(lines(job(FirstLineOnly.class).combineSmallFiles(), "@/in"))
        .containsExactly("head a", "head c");
  }

  @Test
  void eachMapperHasATaskNumberOfItsOwn() throws IOException {
    assertThat(lines(job(UsesTaskNumber.class).combineSmallFiles(), "@/in"))
        .containsExactly("0 0", "1 1", "2 2");
    assertThat(dir.resolve("out").toFile().list())
        .contains("side-m-00000", "side-m-00001", "side-m-00002");
    assertThat(dir.resolve("out/named-m-00002")).hasContent("c\n");
  }

  /** Keeps its file's header in each place that a task of its own would give it. */
  static class Hoarder extends Echo {
    @Override
    protected void map(Object key, Text line, Context context)
        throws IOException, InterruptedException {
      Configuration conf = context.getConfiguration();
      Counter seen = context.getCounter("Mine", "seen");
      seen.setValue(seen.getValue() + 1);
      if (conf.get("header") != null) {
        super.map(
            key,
            new Text(
                String.join(
                    " ",
                    conf.get("header"),
                    conf.get("kept"),
                    conf.get("extra", "-"),
                    "" + seen.getValue())),
            context);
        return;
      }
      conf.set("header", line.toString());
      conf.set("kept", conf.get("kept") + "+");
      if (conf.getBoolean("add-resource", false) && line.toString().equals("head a")) {
        Configuration extra = new Configuration(false);
        extra.set("extra", "x");
        conf.addResource(extra);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void eachFileStartsFromTheJobsConfigurationAndWithFreshCounters(boolean resource)
      throws IOException {
    String extra = resource ? "x" : "-";
    assertThat(
            run(
                    job(Hoarder.class).combineSmallFiles(),
                    "-Dkept=k",
                    "-Dadd-resource=" + resource,
                    "@/in",
                    "@/out")
                .succeeded()
                .err())
        .contains("Mine.seen = 5");
    assertThat(output().lines())
        .containsExactly("head a k+ " + extra + " 2", "head a k+ " + extra + " 3", "head c k+ - 2");
  }

  /** Writes under its attempt's name, and through a format and committer of its own making. */
  static class UsesAttempt extends Echo {
    @Override
    protected void setup(Context context) throws IOException, InterruptedException {
      org.apache.hadoop.fs.Path side =
          new org.apache.hadoop.fs.Path(
              FileOutputFormat.getWorkOutputPath(context), context.getTaskAttemptID().toString());
      side.getFileSystem(context.getConfiguration()).create(side).close();
      org.apache.hadoop.fs.Path own =
          new org.apache.hadoop.fs.Path(
              new FileOutputCommitter(FileOutputFormat.getOutputPath(context), context)
                  .getWorkPath(),
              "own/" + fileOf(context));
      own.getFileSystem(context.getConfiguration()).create(own).close();
    }
  }

  @Test
  void eachMapperHasAnAttemptOfItsOwn() throws IOException {
    lines(job(UsesAttempt.class).combineSmallFiles(), "@/in");
    assertThat(dir.resolve("out").toFile().list())
        .filteredOn(name -> name.startsWith("attempt_"))
        .hasSize(3);
    assertThat(dir.resolve("out/own").toFile().list()).contains("a", "b", "c");
  }

  @Test
  void automaticSplitsNeverCutAFileThatHadoopWouldNot() throws IOException {
    write("big/a", "head\n" + "0123456789\n".repeat(300_000));
    assertThat(lines(job(FirstLineOnly.class).combineSmallFiles(), "--threads", "3", "@/big"))
        .containsExactly("head");
  }

  @Test
  void progressOfEmptyFilesIsANumber() throws IOException {
    assertThat(lines(job(PerFile.class).combineSmallFiles(), "@/in/b")).containsExactly("b has 0");
  }

  @Test
  void oneMapperForTheTaskStillKnowsEachRecordsFile() throws IOException {
    assertThat(lines(job(Numbering.class).combineSmallFiles().mapperPerFile(false), "@/in"))
        .containsExactly("1 a", "2 a", "3 a", "4 c", "5 c");
  }

  @ParameterizedTest
  @ValueSource(classes = {PerFile.class, AsksConfiguration.class})
  void oneMapperForTheTaskCannotAskForTheFileInSetup(Class<?> mapper) {
    run(job(mapper).combineSmallFiles().mapperPerFile(false), "@/in", "@/out")
        .failed("mapperPerFile = false", "setup()");
  }

  @Test
  void theSummaryPointsAtACostlySetup() {
    assertThat(run(job(SlowSetup.class).combineSmallFiles(), "@/in", "@/a").succeeded().err())
        .contains("mapperPerFile = false");
    assertThat(
            run(job(SlowSetup.class).combineSmallFiles().mapperPerFile(false), "@/in", "@/b")
                .succeeded()
                .err())
        .doesNotContain("setup()");
  }
}
