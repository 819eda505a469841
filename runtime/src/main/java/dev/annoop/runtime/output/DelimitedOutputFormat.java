package dev.annoop.runtime.output;

import dev.annoop.runtime.common.ConfText;
import dev.annoop.runtime.common.Keys;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/**
 * The format behind {@code @OutputDelimiter}. Under that annotation it also takes the place of
 * {@code TextOutputFormat} in {@code LazyOutputFormat} and in the named outputs of {@code
 * MultipleOutputs}.
 *
 * @param <K> the type of the first column or columns
 * @param <V> the type of the rest
 */
public class DelimitedOutputFormat<K, V> extends TextFileFormat<K, V> {
  /** The name of the counter of quoted fields. */
  public static final String QUOTED_FIELDS = "Quoted fields";

  @Override
  final RecordWriter<K, V> writerTo(OutputStream out, TaskAttemptContext task) throws IOException {
    return new DelimitedWriter<>(out, task, header(task.getConfiguration()));
  }

  List<String> header(Configuration conf) {
    List<String> names = new ArrayList<>();
    String name;
    while ((name = ConfText.get(conf, Keys.HEADER_PREFIX + names.size())) != null) {
      names.add(name);
    }
    return names;
  }

  /** For named outputs, whose columns are not those of the job's header. */
  static final class Headless<K, V> extends DelimitedOutputFormat<K, V> {
    @Override
    List<String> header(Configuration conf) {
      return Collections.emptyList();
    }
  }
}
