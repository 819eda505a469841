package dev.annoop.runtime.internal.sample;

import dev.annoop.runtime.internal.hadoop.ContextStatus;
import dev.annoop.runtime.internal.hadoop.Serial;
import dev.annoop.runtime.internal.records.GroupReader;
import java.io.IOException;
import org.apache.hadoop.mapred.Counters;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.MapContext;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.task.MapContextImpl;

/** A map task's context in which output keys go to a sample, and counters nowhere. */
final class SamplingContext extends MapContextImpl<Object, Object, Object, Object> {
  private final GroupReader reader;
  private final SamplePlan plan;
  private final KeySample sample;
  private final Class<?> keyClass;
  private final Serial keys;

  SamplingContext(
      JobConf conf,
      MapContext<?, ?, ?, ?> task,
      GroupReader reader,
      SamplePlan plan,
      KeySample sample)
      throws IOException {
    super(
        conf,
        task.getTaskAttemptID(),
        reader,
        null,
        task.getOutputCommitter(),
        new Liveness(task),
        task.getInputSplit());
    this.reader = reader;
    this.plan = plan;
    this.sample = sample;
    this.keyClass = conf.getMapOutputKeyClass();
    this.keys = new Serial(conf, keyClass);
  }

  @Override
  public boolean nextKeyValue() throws IOException, InterruptedException {
    progress();
    return super.nextKeyValue();
  }

  @Override
  public synchronized void write(Object key, Object value) throws IOException {
    Serial.checkType("key", key, keyClass);
    sample.add(
        () -> keys.toBytes(key),
        plan.weights.isEmpty() ? 1 : plan.weights.get(reader.pieceIndex()));
  }

  private static final class Liveness extends ContextStatus {
    private final Counters counters = new Counters();

    Liveness(TaskAttemptContext task) {
      super(task);
    }

    @Override
    public Counter getCounter(Enum<?> name) {
      return counters.findCounter(name);
    }

    @Override
    public Counter getCounter(String group, String name) {
      return counters.findCounter(group, name);
    }
  }
}
