package dev.annoop.runtime.internal.hadoop.mapred;

import dev.annoop.runtime.BadRecordException;
import dev.annoop.runtime.internal.spi.Classes;
import java.io.IOException;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.JobConfigurable;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskInputOutputContext;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.output.PathOutputCommitter;

/** Lets the classes of Hadoop's older {@code mapred} API run under the newer one. */
public final class Mapred {
  /** Decides on a record that a mapper has rejected. */
  public interface Rejections {
    /** Returns only if the record is to be skipped. */
    void rejected(BadRecordException reason) throws IOException, InterruptedException;
  }

  private Mapred() {}

  /** Adapts a mapper of the older API, and returns any other as it is. */
  public static Mapper<Object, Object, Object, Object> mapper(Object mapper) {
    return mapper instanceof Mapper ? Classes.erased(mapper) : new MapredMapper(mapper);
  }

  /** Adapts a reducer of the older API, and returns any other as it is. */
  public static Reducer<Object, Object, Object, Object> reducer(Object reducer) {
    return reducer instanceof Reducer ? Classes.erased(reducer) : new MapredReducer(reducer);
  }

  public static InputFormat<Object, Object> inputFormat(Object format) {
    return new MapredInputFormat(format);
  }

  /** Runs the mapper and returns true, if it is of the older API. */
  public static boolean runSkipping(
      Mapper<Object, Object, Object, Object> mapper,
      Mapper<Object, Object, Object, Object>.Context context,
      Rejections rejections)
      throws IOException, InterruptedException {
    if (mapper instanceof MapredMapper) {
      ((MapredMapper) mapper).run(context, rejections);
    }
    return mapper instanceof MapredMapper;
  }

  /** Adapts a split of either API to the newer one. File splits stay file splits. */
  public static InputSplit split(Object split) throws IOException {
    if (split.getClass() == org.apache.hadoop.mapred.FileSplit.class) {
      org.apache.hadoop.mapred.FileSplit file = (org.apache.hadoop.mapred.FileSplit) split;
      return new FileSplit(file.getPath(), file.getStart(), file.getLength(), file.getLocations());
    }
    return split instanceof InputSplit
        ? (InputSplit) split
        : new MapredSplit((org.apache.hadoop.mapred.InputSplit) split);
  }

  /** The object to serialise for a split of either API. */
  public static Object unwrap(InputSplit split) {
    return split instanceof MapredSplit ? ((MapredSplit) split).split : split;
  }

  static void configure(JobConfigurable task, TaskInputOutputContext<?, ?, ?, ?> context)
      throws IOException {
    JobConf conf = Classes.jobConf(context.getConfiguration());
    // Hadoop points this at the job's own folder, where a failed attempt's files would stay.
    if (context.getOutputCommitter() instanceof PathOutputCommitter) {
      Path work = ((PathOutputCommitter) context.getOutputCommitter()).getWorkPath();
      if (work != null) {
        conf.set(MRJobConfig.TASK_OUTPUT_DIR, work.toString());
      }
    }
    if (task instanceof Configurable) {
      ((Configurable) task).setConf(conf);
    }
    task.configure(conf);
  }

  static OutputCollector<Object, Object> collector(
      TaskInputOutputContext<?, ?, Object, Object> context) {
    return (key, value) -> {
      try {
        context.write(key, value);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IOException(e);
      }
    };
  }
}
