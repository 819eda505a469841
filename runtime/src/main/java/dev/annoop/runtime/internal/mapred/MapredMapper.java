package dev.annoop.runtime.internal.mapred;

import dev.annoop.runtime.BadRecordException;
import dev.annoop.runtime.internal.hadoop.Classes;
import java.io.IOException;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.Mapper;

/** Runs a mapper of the {@code mapred} API. */
public final class MapredMapper extends Mapper<Object, Object, Object, Object> {
  private final org.apache.hadoop.mapred.Mapper<Object, Object, Object, Object> mapper;

  public MapredMapper(Object mapper) {
    this.mapper = Classes.erased(mapper);
  }

  /** Decides on a record that the mapper has rejected. */
  public interface Judge {
    /** Returns only if the record is to be skipped. */
    void rejected(BadRecordException reason) throws IOException, InterruptedException;
  }

  @Override
  public void run(Context context) throws IOException, InterruptedException {
    run(
        context,
        reason -> {
          throw reason;
        });
  }

  public void run(Context context, Judge judge) throws IOException, InterruptedException {
    OutputCollector<Object, Object> output = MapredTasks.collector(context);
    Reporter reporter = new ContextReporter(context);
    MapredTasks.configure(mapper, context);
    try (org.apache.hadoop.mapred.Mapper<Object, Object, Object, Object> open = mapper) {
      while (context.nextKeyValue()) {
        try {
          open.map(context.getCurrentKey(), context.getCurrentValue(), output, reporter);
        } catch (BadRecordException e) {
          judge.rejected(e);
        }
      }
    }
  }
}
