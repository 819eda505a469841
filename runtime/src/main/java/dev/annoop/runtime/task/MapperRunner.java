package dev.annoop.runtime.task;

import dev.annoop.runtime.common.Keys;
import dev.annoop.runtime.common.LocalRun;
import dev.annoop.runtime.common.TaskFailure;
import dev.annoop.runtime.input.GroupReader;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.MapContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.lib.map.WrappedMapper;

/**
 * Gives each piece a new mapper that sees it as its whole task, or gives one mapper all of them.
 */
public final class MapperRunner extends WrappedMapper<Object, Object, Object, Object> {
  private final MapContext<Object, Object, Object, Object> task;
  private final GroupReader reader;
  private final LocalRun run;
  private final boolean perPiece;
  private final Configuration conf;
  private TaskAttemptID attempt;
  private boolean inRecord;
  private boolean inSetup;
  private long setupNanos;

  /** The task's records must come from {@code reader}. */
  public MapperRunner(
      MapContext<Object, Object, Object, Object> task, GroupReader reader, LocalRun run) {
    this.task = task;
    this.reader = reader;
    this.run = run;
    this.attempt = task.getTaskAttemptID();
    this.perPiece = task.getConfiguration().getBoolean(Keys.MAPPER_PER_FILE, true);
    this.conf = perPiece ? task.getConfiguration() : new GuardedConf();
  }

  public void run() throws TaskFailure {
    long started = System.nanoTime();
    try {
      UserClass mappers = new UserClass(conf, Keys.MAPPER);
      Context context = new PieceContext();
      if (perPiece) {
        boolean combined = conf.getBoolean(Keys.COMBINE, false);
        while (reader.nextPiece()) {
          if (combined) {
            attempt = new PieceAttemptId(task.getTaskAttemptID(), reader.piece().number);
            conf.set(MRJobConfig.TASK_ID, attempt.getTaskID().toString());
            conf.setInt(MRJobConfig.TASK_PARTITION, reader.piece().number);
          }
          runOne(mappers, context);
        }
      } else {
        runOne(mappers, context);
      }
    } catch (TaskFailure e) {
      throw e;
    } catch (Exception | Error e) {
      String where =
          inRecord ? " on " + reader.position() : perPiece ? " on " + reader.piece() : "";
      throw new TaskFailure(UserClass.name(conf, Keys.MAPPER) + " threw" + where, e);
    }
    task.getCounter(Keys.COUNTERS, Tasks.SETUP_MILLIS).increment(setupNanos / 1_000_000);
    task.getCounter(Keys.COUNTERS, Tasks.MAPPER_MILLIS)
        .increment((System.nanoTime() - started) / 1_000_000);
  }

  private void runOne(UserClass mappers, Context context) throws IOException, InterruptedException {
    run.checkRunning();
    inSetup = true;
    setupNanos -= System.nanoTime();
    mappers.newMapper(conf).run(context);
    endSetup();
    inRecord = false;
  }

  private void endSetup() {
    if (inSetup) {
      inSetup = false;
      setupNanos += System.nanoTime();
    }
  }

  private void checkFileIsKnown() {
    if (!perPiece && !inRecord) {
      throw new IllegalStateException(
          "With mapperPerFile = false, one mapper reads many files. Ask for the input file in"
              + " map(), not in setup() or cleanup().");
    }
  }

  private final class PieceContext extends Context {
    PieceContext() {
      super(task);
    }

    @Override
    public boolean nextKeyValue() throws IOException, InterruptedException {
      endSetup();
      run.checkRunning();
      do {
        inRecord = task.nextKeyValue();
      } while (!inRecord && !perPiece && reader.nextPiece());
      return inRecord;
    }

    @Override
    public InputSplit getInputSplit() {
      checkFileIsKnown();
      return reader.split();
    }

    @Override
    public TaskAttemptID getTaskAttemptID() {
      return attempt;
    }

    @Override
    public Configuration getConfiguration() {
      return conf;
    }
  }

  /** A configuration that names the input file only while there is a record from it. */
  private final class GuardedConf extends JobConf {
    GuardedConf() {
      super(task.getConfiguration());
      setClassLoader(task.getConfiguration().getClassLoader());
    }

    @Override
    public String get(String name) {
      return isAboutFile(name) ? task.getConfiguration().get(name) : super.get(name);
    }

    @Override
    public String get(String name, String otherwise) {
      return isAboutFile(name)
          ? task.getConfiguration().get(name, otherwise)
          : super.get(name, otherwise);
    }

    private boolean isAboutFile(String name) {
      boolean aboutFile = name.startsWith("mapreduce.map.input.") || name.startsWith("map.input.");
      if (aboutFile) {
        checkFileIsKnown();
      }
      return aboutFile;
    }
  }
}
