package dev.annoop.runtime.output;

import dev.annoop.runtime.internal.format.TextRecords;
import dev.annoop.runtime.internal.output.write.PartFileFormat;
import dev.annoop.runtime.internal.output.write.PartFiles;
import dev.annoop.runtime.internal.settings.OutputSpec;
import java.io.IOException;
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
public class DelimitedOutputFormat<K, V> extends PartFileFormat<K, V> {

  /**
   * Internal.
   *
   * @hidden
   */
  @Override
  protected final RecordWriter<K, V> writer(
      PartFiles files, OutputSpec spec, TaskAttemptContext task) throws IOException {
    return TextRecords.delimited(files.create(), spec, task, spec.header);
  }
}
