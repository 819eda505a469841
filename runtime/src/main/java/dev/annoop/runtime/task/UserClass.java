package dev.annoop.runtime.task;

import dev.annoop.runtime.common.Classes;
import dev.annoop.runtime.common.Heap;
import dev.annoop.runtime.common.TaskFailure;
import dev.annoop.runtime.fields.Fields;
import dev.annoop.runtime.mapred.MapredMapper;
import dev.annoop.runtime.mapred.MapredReducer;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * Makes instances of a user's mapper, combiner or reducer, of either API, with their fields filled.
 */
final class UserClass {
  private final Class<?> type;
  private final Fields.Values fields;

  UserClass(Configuration conf, Class<?> type) throws IOException {
    this.type = type;
    this.fields = Fields.load(conf, type);
  }

  Mapper<Object, Object, Object, Object> newMapper(Configuration conf) throws IOException {
    Object mapper = create(conf);
    return mapper instanceof Mapper ? Classes.erased(mapper) : new MapredMapper(mapper);
  }

  Reducer<Object, Object, Object, Object> newReducer(Configuration conf) throws IOException {
    Object reducer = create(conf);
    return reducer instanceof Reducer ? Classes.erased(reducer) : new MapredReducer(reducer);
  }

  private Object create(Configuration conf) throws IOException {
    Object instance = Classes.create(type);
    fields.fill(instance);
    // The mapred adapters configure theirs.
    if (instance instanceof Mapper || instance instanceof Reducer) {
      ReflectionUtils.setConf(instance, conf);
    }
    return instance;
  }

  void checkSideFiles() throws IOException {
    fields.checkUnchanged();
  }

  /** What to report when the class in a configuration key has thrown. */
  static TaskFailure failure(TaskAttemptContext task, String key, String where, Throwable cause) {
    Configuration conf = task.getConfiguration();
    if (cause instanceof OutOfMemoryError) {
      return new TaskFailure(
          Heap.exhausted(conf, task.getTaskAttemptID().getTaskType(), where), cause);
    }
    String name = conf.get(key);
    String who =
        name.equals(InnerMapper.OfSplit.class.getName())
            ? "The mapper"
            : name.substring(name.lastIndexOf('.') + 1).replace('$', '.');
    return new TaskFailure(who + " threw" + where, cause);
  }
}
