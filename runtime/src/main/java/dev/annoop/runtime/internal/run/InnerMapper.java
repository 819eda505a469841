package dev.annoop.runtime.internal.run;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.hadoop.Classes;
import dev.annoop.runtime.internal.task.JobRuntime;
import dev.annoop.runtime.internal.task.TaskRuntime;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.map.MultithreadedMapper;

/** Runs, with its fields filled, a mapper that one of Hadoop's own would create. */
public abstract class InnerMapper extends Mapper<Object, Object, Object, Object> {
  abstract String className(Context context) throws IOException;

  @Override
  public void run(Context context) throws IOException, InterruptedException {
    Configuration conf = context.getConfiguration();
    UserClass.mapper(TaskRuntime.of(conf), className(context), conf).run(context);
  }

  /** Stands for the mapper of {@code MultithreadedMapper}. */
  public static final class Threaded extends InnerMapper {
    @Override
    String className(Context context) {
      return JobRuntime.replaced(MultithreadedMapper.MAP_CLASS, context.getConfiguration());
    }
  }

  /**
   * Stands for the mapper that {@code MultipleInputs} sets, which finds the real one in the split.
   */
  static final class OfSplit extends InnerMapper {
    @Override
    String className(Context context) throws IOException {
      Object split = context.getInputSplit();
      return ((Class<?>)
              Classes.call(
                  requireNonNull(Classes.method(split.getClass(), "getMapperClass")), split))
          .getName();
    }
  }
}
