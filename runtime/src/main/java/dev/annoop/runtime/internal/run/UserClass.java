package dev.annoop.runtime.internal.run;

import dev.annoop.runtime.internal.hadoop.Classes;
import dev.annoop.runtime.internal.mapred.MapredMapper;
import dev.annoop.runtime.internal.mapred.MapredReducer;
import dev.annoop.runtime.internal.task.TaskRuntime;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.util.ReflectionUtils;

/** Makes a user's mapper, combiner or reducer, of either API, ready to run. */
final class UserClass {
  private UserClass() {}

  static Mapper<Object, Object, Object, Object> mapper(
      TaskRuntime task, String name, Configuration conf) throws IOException {
    Object mapper = create(task, name, conf);
    return mapper instanceof Mapper ? Classes.erased(mapper) : new MapredMapper(mapper);
  }

  static Reducer<Object, Object, Object, Object> reducer(
      TaskRuntime task, String name, Configuration conf) throws IOException {
    Object reducer = create(task, name, conf);
    return reducer instanceof Reducer ? Classes.erased(reducer) : new MapredReducer(reducer);
  }

  private static Object create(TaskRuntime task, String name, Configuration conf)
      throws IOException {
    Object instance = task.fields.create(name, conf);
    // The mapred adapters configure theirs.
    if (instance instanceof Mapper || instance instanceof Reducer) {
      ReflectionUtils.setConf(instance, conf);
    }
    return instance;
  }
}
