package dev.annoop.runtime.internal.output.write;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.Output;
import dev.annoop.runtime.internal.hadoop.LostWrite;
import dev.annoop.runtime.internal.job.GroupKeys;
import dev.annoop.runtime.internal.job.TaskRuntime;
import dev.annoop.runtime.internal.settings.CounterNames;
import dev.annoop.runtime.internal.settings.OutputSpec;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.jspecify.annotations.Nullable;

/** A task's side outputs. Each has one file, opened on first use and shared by its mappers. */
public final class SideOutputs {
  private final TaskAttemptContext context;
  private final TaskRuntime task;
  private final Map<String, OpenOutput> files = new HashMap<>();

  /** Gives the task its side outputs. The context must be the one that Hadoop made. */
  public SideOutputs(TaskAttemptContext context, TaskRuntime task) {
    this.context = context;
    this.task = task;
    task.plan.spec.sideOutputs().forEach(spec -> files.put(spec.name, new OpenOutput(spec)));
    task.sideOutputs = name -> requireNonNull(files.get(name));
  }

  public void finish() throws IOException, InterruptedException {
    for (OpenOutput file : files.values()) {
      file.finish();
    }
  }

  private final class OpenOutput implements Output<Object> {
    private final OutputSpec spec;
    private final LostWrite loss;
    private @Nullable RecordWriter<Object, Object> writer;
    private long count;
    private boolean finished;

    OpenOutput(OutputSpec spec) {
      this.spec = spec;
      this.loss = new LostWrite("The side output " + spec.name + " could not be written");
    }

    @Override
    public synchronized void write(Object value) throws IOException, InterruptedException {
      requireNonNull(value, "A side output cannot take null.");
      if (finished) {
        throw new IOException("The task of the side output " + spec.name + " has ended.");
      }
      try {
        if (writer == null) {
          PartFileFormat<Object, Object> format =
              spec.rows == null ? new PartFileFormat.Plain() : new RowOutputFormat();
          writer = format.writer(PartFiles.ofSideOutput(context, spec), spec, context);
          task.closeAtEnd(this::abandon);
        }
        task.sideRecords.incrementAndGet();
        GroupKeys keys = task.groupKeys;
        writer.write(NullWritable.get(), keys == null ? value : keys.asValue(value));
        context.progress();
        count++;
      } catch (IOException | RuntimeException e) {
        loss.note(e);
        throw e;
      }
    }

    synchronized void finish() throws IOException, InterruptedException {
      loss.check();
      finished = true;
      if (writer != null) {
        writer.close(context);

        context.getCounter(CounterNames.SIDE_GROUP, spec.name).increment(count);
      }
    }

    private synchronized void abandon() throws IOException {
      try {
        if (!finished && writer != null) {
          finished = true;
          writer.close(context);
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
