package dev.annoop.runtime.task;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.common.Classes;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Mapper;

/** Runs, with its fields filled, a mapper that one of Hadoop's own would create. */
abstract class InnerMapper extends Mapper<Object, Object, Object, Object> {
  static final String THREADED = "annoop.mapper.threaded";

  abstract Class<?> type(Context context) throws IOException;

  @Override
  public void run(Context context) throws IOException, InterruptedException {
    Configuration conf = context.getConfiguration();
    new UserClass(conf, type(context)).newMapper(conf).run(context);
  }

  /** Stands for the mapper of {@code MultithreadedMapper}. */
  static final class Threaded extends InnerMapper {
    @Override
    Class<?> type(Context context) {
      return Classes.named(context.getConfiguration(), THREADED);
    }
  }

  /**
   * Stands for the mapper that {@code MultipleInputs} sets, which finds the real one in the split.
   */
  static final class OfSplit extends InnerMapper {
    @Override
    Class<?> type(Context context) throws IOException {
      Object split = context.getInputSplit();
      return (Class<?>)
          Classes.call(requireNonNull(Classes.method(split.getClass(), "getMapperClass")), split);
    }
  }
}
