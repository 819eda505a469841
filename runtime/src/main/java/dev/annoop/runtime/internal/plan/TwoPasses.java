package dev.annoop.runtime.internal.plan;

import static java.util.stream.Collectors.toSet;

import dev.annoop.runtime.internal.input.InputPlan;
import dev.annoop.runtime.internal.input.InputPlans;
import dev.annoop.runtime.internal.job.ResolvedJob;
import dev.annoop.runtime.internal.request.JobStep;
import dev.annoop.runtime.internal.settings.InputSpec;
import dev.annoop.runtime.internal.settings.OutputSpec;
import dev.annoop.runtime.internal.settings.RecordType;
import dev.annoop.runtime.internal.settings.ShuffleSpec;
import dev.annoop.runtime.internal.spi.sink.OutputMode;
import dev.annoop.runtime.internal.steps.StepDecoder;
import dev.annoop.runtime.internal.steps.StepOutputFormat;
import dev.annoop.runtime.internal.task.PlannedJob;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;

/**
 * Plans a job whose result is to be sorted as two steps: one reduces, and the next sorts its
 * records.
 */
public final class TwoPasses {
  private static final String SORTING = " (sorting)";

  private final JobPlanner planner;
  private final JobPlan whole;
  private final RecordType.Pair rows;

  public TwoPasses(JobPlanner planner, JobPlan whole) {
    this.planner = planner;
    this.whole = whole;
    rows =
        new RecordType.Pair(
            new RecordType(NullWritable.class, false),
            new RecordType(whole.spec.mainOutput().value, true));
  }

  public JobPlan first() throws IOException {
    List<OutputSpec> outputs = new ArrayList<>(whole.spec.outputs);
    outputs.set(0, StepOutputFormat.inPlaceOf(whole.spec.mainOutput(), rows));
    return new JobPlan(
        planner,
        new ResolvedJob(whole.spec.name, whole.spec.inputs, whole.spec.shuffle, outputs),
        new JobStep.Builder().build(whole.step.title, JobStep.Role.INTERMEDIATE),
        whole.base,
        whole.input,
        planner.open(
            whole.engine.privateFolder(JobStep.label(1)).toString(), OutputMode.CREATE, null));
  }

  public String secondTitle() {
    return whole.step.title + SORTING;
  }

  /** Called when the first pass has ended, and its side outputs have left its folder. */
  public JobPlan second(JobPlan first, List<Path> sideOutputs)
      throws IOException, InterruptedException {
    Job base = new PlannedJob(whole.base.getConfiguration(), Collections.emptyList());
    Stream.of(
            MRJobConfig.COMBINE_CLASS_ATTR,
            MRJobConfig.COMBINER_GROUP_COMPARATOR_CLASS,
            MRJobConfig.PARTITIONER_CLASS_ATTR,
            MRJobConfig.GROUP_COMPARATOR_CLASS)
        .forEach(base.getConfiguration()::unset);
    base.setJobName(base.getJobName() + SORTING);

    JobStep.Builder links = new JobStep.Builder();
    links.carried.addAll(whole.step.carried);
    links.carried.addAll(sideOutputs);
    links.readEarlier =
        Stream.concat(whole.pathsRead(), whole.step.readEarlier.stream()).collect(toSet());

    InputSpec.Builder records = new InputSpec.Builder();
    records.combined = true;
    records.fed = rows;
    InputSpec step = StepDecoder.input(records);
    InputPlan input =
        new InputPlan(
            step,
            Scans.planning(
                step,
                Collections.singletonList(first.output.path().toString()),
                base,
                whole.engine,
                whole.output,
                null));
    return new JobPlan(
        planner,
        new ResolvedJob(
            secondTitle(),
            Collections.singletonList(input.input),
            sorting(),
            Collections.singletonList(whole.spec.mainOutput())),
        links.build(secondTitle(), whole.step.role),
        base,
        new InputPlans(Collections.singletonList(input)),
        whole.output);
  }

  private ShuffleSpec sorting() {
    ShuffleSpec.Builder shuffle = new ShuffleSpec.Builder();
    shuffle.value = rows.value.type;
    shuffle.totalOrder = true;
    shuffle.samples = whole.spec.shuffle.samples;
    shuffle.sortBy = whole.spec.shuffle.sortBy;
    shuffle.limit = whole.spec.shuffle.limit;
    shuffle.reducers = shuffle.limit >= 0 ? 1 : whole.reducers;
    shuffle.keyBy(shuffle.sortBy);
    return shuffle.build();
  }
}
