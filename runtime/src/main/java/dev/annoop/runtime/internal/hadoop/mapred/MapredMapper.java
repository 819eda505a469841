package dev.annoop.runtime.internal.hadoop.mapred;

import dev.annoop.runtime.BadRecordException;
import dev.annoop.runtime.internal.spi.Classes;
import java.io.IOException;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.Mapper;

/** Runs a mapper of the {@code mapred} API. */
final class MapredMapper extends Mapper<Object, Object, Object, Object> {
  private final org.apache.hadoop.mapred.Mapper<Object, Object, Object, Object> mapper;

  MapredMapper(Object mapper) {
    this.mapper = Classes.erased(mapper);
  }

  @Override
  public void run(Context context) throws IOException, InterruptedException {
    run(
        context,
        reason -> {
          throw reason;
        });
  }

  void run(Context context, Mapred.Rejections rejections) throws IOException, InterruptedException {
    OutputCollector<Object, Object> output = Mapred.collector(context);
    Reporter reporter = new ContextReporter(context);
    Mapred.configure(mapper, context);
    try (org.apache.hadoop.mapred.Mapper<Object, Object, Object, Object> open = mapper) {
      while (context.nextKeyValue()) {
        try {
          open.map(context.getCurrentKey(), context.getCurrentValue(), output, reporter);
        } catch (BadRecordException e) {
          rejections.rejected(e);
        }
      }
    }
  }
}
