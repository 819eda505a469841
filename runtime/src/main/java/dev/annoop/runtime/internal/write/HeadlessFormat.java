package dev.annoop.runtime.internal.write;

import dev.annoop.runtime.internal.spec.OutputSpec;
import java.io.IOException;
import java.util.Collections;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/** Delimited text for named outputs, whose columns are not those of the job's header. */
public final class HeadlessFormat extends TextFileFormat<Object, Object> {
  @Override
  protected RecordWriter<Object, Object> writer(
      PartFiles files, OutputSpec spec, TaskAttemptContext task) throws IOException {
    return new DelimitedWriter<>(files.create(), spec, task, Collections.emptyList());
  }
}
