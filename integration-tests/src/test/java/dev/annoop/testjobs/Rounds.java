package dev.annoop.testjobs;

import dev.annoop.CacheFile;
import dev.annoop.MapReduceJob;
import dev.annoop.OutputRows;
import dev.annoop.Param;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.SideOutput;
import dev.annoop.Step;
import dev.annoop.Workflow;
import dev.annoop.aggregate.Aggregate;
import dev.annoop.aggregate.Sum;
import dev.annoop.runtime.Flow;
import dev.annoop.runtime.Output;
import dev.annoop.runtime.Records;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

/**
 * A workflow with a loop, side outputs, a side file from a step and a further output. Each step
 * leaves a mark when it runs, and stalls or fails if its file says so.
 */
@Workflow
public class Rounds {
  /** What the steps count. */
  public enum Stat {
    SEEN
  }

  /** A name and its number. */
  @Row
  public record Score(String name, @Sum long points) {}

  @Param(required = true)
  String marks;

  @Param String copy;
  @Param int bonus = 1;
  @Param String label;

  void run(Flow flow) {
    Records<NullWritable, Score> first =
        flow.run(new ParseScoresDriver().withMark(marks + "/1"), flow.input());
    Records<NullWritable, Score> scores = first;
    for (int step = 2; step < 4; step++) {
      Records<NullWritable, Score> last = scores;
      scores =
          flow.run(
              new RaiseScoresDriver()
                  .withMark(marks + "/" + step)
                  .withBase(first)
                  .withBonus(step == 3 ? bonus : (int) last.counter(Stat.SEEN)),
              last);
      if (last != first) {
        last.discard();
      }
    }
    if (copy != null) {
      WriteScoresDriver saving = new WriteScoresDriver().withMark(marks + "/4");
      if (label != null) {
        saving.setConf(new Configuration());
        saving.getConf().set("label", label);
      }
      flow.save(saving, first, copy);
    }
    flow.finish(new WriteScoresDriver().withMark(marks + "/5"), scores);
  }

  abstract static class Marking<K, V> extends Mapper<K, V, NullWritable, Score> {
    @Param(required = true)
    String mark;

    @Override
    protected void setup(Context context) throws IOException, InterruptedException {
      Files.writeString(Path.of(mark), "x", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
      while (Files.exists(Path.of(mark + ".stall"))) {
        Thread.sleep(50);
        context.write(NullWritable.get(), new Score("never", 0));
      }
      if (Files.exists(Path.of(mark + ".fail"))) {
        throw new IOException("<b>told to fail</b>");
      }
    }
  }

  @Aggregate(Score.class)
  static class ParseScoresMapper extends Marking<Long, String> {
    @SideOutput Output<String> notes;

    @Override
    protected void map(Long offset, String line, Context context)
        throws IOException, InterruptedException {
      context.getCounter(Stat.SEEN).increment(1);
      notes.write(line);
      context.write(NullWritable.get(), new Score(line, 1));
    }
  }

  @Step
  @MapReduceJob(reducers = 0)
  static class RaiseScoresMapper extends Marking<NullWritable, Score> {
    @CacheFile(format = RowFormat.CSV, key = "name")
    Map<String, Score> base;

    @Param int bonus;

    @Override
    protected void map(NullWritable none, Score score, Context context)
        throws IOException, InterruptedException {
      context.getCounter(Stat.SEEN).increment(1);
      context.write(
          none, new Score(score.name(), score.points() + base.get(score.name()).points() + bonus));
    }
  }

  @Step
  @OutputRows(RowFormat.CSV)
  @MapReduceJob(reducers = 0)
  static class WriteScoresMapper extends Marking<NullWritable, Score> {}
}
