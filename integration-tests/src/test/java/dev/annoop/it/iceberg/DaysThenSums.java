package dev.annoop.it.iceberg;

import dev.annoop.Workflow;
import dev.annoop.runtime.Flow;
import dev.annoop.runtime.Records;
import org.apache.hadoop.io.NullWritable;

/** Works the days out, and then adds them up. */
@Workflow
class DaysThenSums {
  static volatile boolean fails;

  void run(Flow flow) {
    Records<NullWritable, OnlyChangedIT.Stored> days = flow.run(new DaysDriver(), flow.input());
    if (fails) {
      throw new IllegalStateException("Told to fail");
    }
    flow.finish(new RollupDriver(), days);
  }
}
