package dev.annoop.runtime.internal.run;

import dev.annoop.runtime.internal.engine.Engine;
import dev.annoop.runtime.internal.engine.WiredJob;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.plan.JobPlan;
import dev.annoop.runtime.internal.plan.Wiring;
import dev.annoop.runtime.internal.report.RunRecord;
import dev.annoop.runtime.internal.sample.ClientSampling;
import dev.annoop.runtime.internal.sample.Sampler;
import dev.annoop.runtime.internal.sample.SplitPoints;
import java.io.File;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the split points of a total order, on the client if that is quick, and else with a job. */
final class Sampling {
  private Sampling() {}

  /** Null for a job that needs none. */
  static @Nullable SplitPoints of(
      JobPlan plan, JobRunner runner, Interruption interruption, RunRecord record)
      throws Exception {
    if (!plan.spec.shuffle.totalOrder || plan.reducers == 1) {
      return null;
    }
    record.job().timeline.noteSampling();
    Sampler sampler = new Sampler(plan.spec.shuffle, plan.reducers, plan.input);
    ClientSampling onClient =
        new ClientSampling(sampler, plan.engine.isLocal(), plan.base.getConfiguration());
    if (plan.input.splits.isEmpty() || (plan.canMapOnClient() && onClient.isWithinBounds())) {
      try (WiredJob sampling = new Wiring(plan, sampler.splits()).sampling(true)) {
        Optional<SplitPoints> points =
            onClient.run(sampling.job, sampling.runtime, interruption::isRequested);
        if (points.isPresent()) {
          return points.get();
        }
      }
    }
    try (WiredJob sampling = new Wiring(plan, sampler.splits()).sampling(false)) {
      runner.run(sampling, plan.engine, false, record);
      return sampler.points(sampling.job);
    }
  }

  /** Returns where tasks find them. */
  static String ship(SplitPoints points, Engine engine) throws IOException {
    File file = new File(engine.workspace.local(), "split-points");
    points.save(file);
    return engine.ship(UserPaths.fromFile(file), null);
  }
}
