package dev.annoop.runtime.task;

import dev.annoop.runtime.common.Classes;
import dev.annoop.runtime.fields.Fields;
import dev.annoop.runtime.mapred.MapredMapper;
import dev.annoop.runtime.mapred.MapredReducer;
import java.io.IOException;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * Makes instances of a user's mapper, combiner or reducer, of either API, with their fields filled.
 */
final class UserClass {
  private final Class<?> type;
  private final Consumer<Object> fields;

  UserClass(Configuration conf, String key) throws IOException {
    this.type = Classes.named(conf, key);
    this.fields = Fields.load(conf, type);
  }

  Mapper<Object, Object, Object, Object> newMapper(Configuration conf) {
    Object mapper = create(conf);
    return mapper instanceof Mapper ? Classes.erased(mapper) : new MapredMapper(mapper);
  }

  Reducer<Object, Object, Object, Object> newReducer(Configuration conf) {
    Object reducer = create(conf);
    return reducer instanceof Reducer ? Classes.erased(reducer) : new MapredReducer(reducer);
  }

  private Object create(Configuration conf) {
    Object instance = ReflectionUtils.newInstance(type, null);
    fields.accept(instance);
    // The mapred adapters configure theirs.
    if (instance instanceof Mapper || instance instanceof Reducer) {
      ReflectionUtils.setConf(instance, conf);
    }
    return instance;
  }

  /** The class in a configuration key, without its package. */
  static String name(Configuration conf, String key) {
    String name = conf.get(key);
    return name.substring(name.lastIndexOf('.') + 1).replace('$', '.');
  }
}
