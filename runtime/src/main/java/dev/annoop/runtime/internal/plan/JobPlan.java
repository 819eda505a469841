package dev.annoop.runtime.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.checkpoint.NewFiles;
import dev.annoop.runtime.internal.engine.CachedFiles;
import dev.annoop.runtime.internal.engine.Engine;
import dev.annoop.runtime.internal.input.InputPlans;
import dev.annoop.runtime.internal.job.ResolvedJob;
import dev.annoop.runtime.internal.output.JobOutput;
import dev.annoop.runtime.internal.request.Flag;
import dev.annoop.runtime.internal.request.JobStep;
import dev.annoop.runtime.internal.settings.ShuffleSpec;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.source.Scan;
import java.io.IOException;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.jspecify.annotations.Nullable;

/** One job that is resolved, listed, split and checked. */
public final class JobPlan {
  private static final long LEAST_PER_REDUCER = 64 * Sizes.MB;
  private static final long INPUT_PER_REDUCER = 256 * Sizes.MB;
  private static final int MOST_AUTOMATIC_REDUCERS = 1000;

  public final ResolvedJob spec;
  public final JobStep step;
  public final InputPlans input;
  public final JobOutput output;
  public final int reducers;

  /** The user's own settings, cached files and credentials. */
  public final Job base;

  // The two passes of a job share these.
  public final Class<?> driver;
  public final Engine engine;
  public final boolean detached;
  public final Shipment shipment;

  /** Null without {@code --only-new}. */
  public final @Nullable NewFiles newFiles;

  JobPlan(
      JobPlanner planner,
      ResolvedJob spec,
      JobStep step,
      Job base,
      InputPlans input,
      JobOutput output)
      throws Refusal {
    this.spec = spec;
    this.step = step;
    this.base = base;
    this.input = input;
    this.output = output;
    driver = planner.driver;
    engine = planner.engine;
    detached = planner.request.isOn(Flag.DETACH);
    shipment = planner.shipment;
    // The first of two passes leaves them to the second.
    newFiles = step.isIntermediate() && !step.inWorkflow ? null : planner.newFiles;
    reducers = countReducers();
  }

  private int countReducers() throws Refusal {
    long bytes = input.expandedBytes();
    // Idle cores are put to use, unless a second pass would then have to sort the result.
    long forCores =
        spec.shuffle.sortsResult() ? 1 : Math.min(engine.reduceSlots(), bytes / LEAST_PER_REDUCER);
    long wanted = Math.max(forCores, Sizes.divideUp(bytes, INPUT_PER_REDUCER));
    int stated = requireNonNull(spec.shuffle.reducers);
    int count =
        stated != ShuffleSpec.AUTO
            ? stated
            : (int) Math.max(1, Math.min(MOST_AUTOMATIC_REDUCERS, wanted));
    long room = Math.max(1, engine.mostTasks() - input.splits.size());
    if (count > room) {
      throw Refusal.of(
          "The local runner cannot run %s, only %s, or use fewer.",
          Sizes.count(count, "reducer"),
          Heap.ofThisProcess().explain(Sizes.count(room, "reducer")));
    }
    return count;
  }

  /** Whether several reducers write a result that is to be sorted. */
  public boolean needsSecondPass() {
    return spec.shuffle.sortsResult() && reducers > 1;
  }

  /** Those of the inputs, and of the side files that are a connector's. */
  public Stream<Scan> scans() {
    return Stream.concat(input.each.stream().map(each -> each.scan), shipment.tablesRead.stream());
  }

  /** The full paths of all that the job reads. */
  public Stream<String> pathsRead() {
    return Stream.concat(input.files(), shipment.filesRead.stream().map(Path::toString));
  }

  /** Whether a mapper that runs outside any task would find the files that it is promised. */
  public boolean canMapOnClient() throws IOException {
    return CachedFiles.of(base.getConfiguration()).isEmpty()
        && (engine.isLocal() || shipment.isAllLoaded());
  }
}
