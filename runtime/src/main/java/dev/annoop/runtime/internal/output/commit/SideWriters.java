package dev.annoop.runtime.internal.output.commit;

import dev.annoop.runtime.internal.job.GroupKeys;
import dev.annoop.runtime.internal.job.TaskRuntime;
import dev.annoop.runtime.internal.settings.CounterNames;
import java.io.Closeable;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.util.Progressable;
import org.jspecify.annotations.Nullable;

/** Tracks the writers of {@code MultipleOutputs}, since an unclosed one would lose rows. */
final class SideWriters {
  private SideWriters() {}

  static RecordWriter<Object, Object> track(
      RecordWriter<Object, Object> writer, TaskAttemptContext task) {
    Tracked tracked =
        new Tracked(
            task.getConfiguration(),
            task.getCounter(CounterNames.GROUP, CounterNames.NAMED_RECORDS),
            () -> {
              try {
                writer.close(task);
              } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new IOException(e);
              }
            });
    return new RecordWriter<Object, Object>() {
      @Override
      public void write(Object key, Object value) throws IOException, InterruptedException {
        tracked.count();
        GroupKeys keys = tracked.task.groupKeys;
        writer.write(
            keys == null ? key : keys.asKey(key), keys == null ? value : keys.asValue(value));
        task.progress();
      }

      @Override
      public void close(TaskAttemptContext closing) throws IOException {
        tracked.close();
      }
    };
  }

  static org.apache.hadoop.mapred.RecordWriter<Object, Object> track(
      org.apache.hadoop.mapred.RecordWriter<Object, Object> writer,
      JobConf conf,
      @Nullable Progressable progress) {
    Reporter reporter = progress instanceof Reporter ? (Reporter) progress : Reporter.NULL;
    Tracked tracked =
        new Tracked(
            conf,
            reporter.getCounter(CounterNames.GROUP, CounterNames.NAMED_RECORDS),
            () -> writer.close(reporter));
    return new org.apache.hadoop.mapred.RecordWriter<Object, Object>() {
      @Override
      public void write(Object key, Object value) throws IOException {
        tracked.count();
        writer.write(key, value);
      }

      @Override
      public void close(Reporter closing) throws IOException {
        tracked.close();
      }
    };
  }

  private static final class Tracked implements Closeable {
    private final TaskRuntime task;
    private final @Nullable Counter counter;
    private final Closeable writer;
    private volatile boolean closed;
    private @Nullable Exception failure;

    Tracked(Configuration conf, @Nullable Counter counter, Closeable writer) {
      this.task = TaskRuntime.of(conf);
      this.counter = counter;
      this.writer = writer;
      task.openWriters.add(this);
    }

    void count() throws IOException {
      if (closed) {
        throw new IOException(
            "This MultipleOutputs is closed. Create it in setup(), and close it in cleanup().");
      }
      task.sideRecords.incrementAndGet();
      if (counter != null) {
        counter.increment(1);
      }
    }

    /** Fails again each time, because MultipleOutputs swallows some failures. */
    @Override
    public synchronized void close() throws IOException {
      if (!closed) {
        closed = true;
        try {
          writer.close();
          task.openWriters.remove(this);
        } catch (IOException | RuntimeException e) {
          failure = e;
        }
      }
      if (failure != null) {
        throw new IOException("Cannot close a file of MultipleOutputs", failure);
      }
    }
  }
}
