package dev.annoop.runtime.internal.run;

import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.input.InputPlan;
import dev.annoop.runtime.internal.input.InputPlans;
import dev.annoop.runtime.internal.input.InputSpec;
import dev.annoop.runtime.internal.job.ResolvedJob;
import dev.annoop.runtime.internal.output.OutputFolder;
import dev.annoop.runtime.internal.output.write.StepSource;
import dev.annoop.runtime.internal.plan.InputPaths;
import dev.annoop.runtime.internal.plan.JobPlan;
import dev.annoop.runtime.internal.plan.TaskWiring;
import dev.annoop.runtime.internal.plan.Wiring;
import dev.annoop.runtime.internal.settings.Destination.OutputMode;
import dev.annoop.runtime.internal.settings.OutputSpec;
import dev.annoop.runtime.internal.settings.RecordType;
import dev.annoop.runtime.internal.settings.ShuffleSpec;
import dev.annoop.runtime.internal.steps.StepFolders;
import dev.annoop.runtime.internal.steps.StepLinks;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Mapper;
import org.jspecify.annotations.Nullable;

/**
 * Splits a job whose result is to be sorted: one pass reduces into a private folder, and another
 * sorts that into the output.
 */
final class TwoPasses implements Closeable {
  private static final RecordType NO_KEY = new RecordType(NullWritable.class, false);

  private final JobPlan whole;
  private final RecordType row;
  private final StepFolders folders;
  private final OutputFolder between;

  TwoPasses(JobPlan whole) throws IOException {
    Configuration conf = whole.base.getConfiguration();
    this.whole = whole;
    row = new RecordType(whole.spec.mainOutput().value, true);
    folders = new StepFolders(conf, whole.output.path(), null);
    between = new OutputFolder(folders.forStep(1).toString(), OutputMode.CREATE, null, conf);
  }

  JobPlan first() throws IOException {
    List<OutputSpec> outputs = new ArrayList<>(whole.spec.outputs);
    outputs.set(0, StepLinks.forLaterSteps(whole.spec.mainOutput(), NO_KEY, row));
    Job base = TaskWiring.newJob(whole.base.getConfiguration(), Collections.emptyList());
    Wiring.expectAnotherJob(base.getConfiguration());
    return new JobPlan(
        whole,
        new ResolvedJob(whole.spec.name, whole.spec.inputs, whole.spec.shuffle, outputs),
        base,
        whole.input,
        between);
  }

  /** What the second pass must know of the first, and of the steps before that. */
  StepLinks links(@Nullable StepLinks step) throws IOException {
    StepLinks links = new StepLinks(whole.spec.name, step != null && step.intermediate);
    links.isLast = step == null || step.isLast;
    links.carried = folders.setSideOutputsAside(between.path(), UnaryOperator.identity());
    links.readEarlier =
        Stream.concat(whole.pathsRead(), step == null ? Stream.empty() : step.readEarlier.stream())
            .collect(toList());
    return links;
  }

  /** Called after {@link #links}, when only the records are left. */
  JobPlan second() throws IOException, InterruptedException {
    Job base = TaskWiring.newJob(whole.base.getConfiguration(), Collections.emptyList());
    Stream.of(
            MRJobConfig.COMBINE_CLASS_ATTR,
            MRJobConfig.COMBINER_GROUP_COMPARATOR_CLASS,
            MRJobConfig.PARTITIONER_CLASS_ATTR,
            MRJobConfig.GROUP_COMPARATOR_CLASS)
        .forEach(base.getConfiguration()::unset);
    base.setJobName(base.getJobName() + " (sorting)");

    InputSpec records = new InputSpec();
    records.files.bareFiles = true;
    records.mapper = Mapper.class;
    records.combined = true;
    records.inputCount = 1;
    records = records.readFrom(new StepSource(new RecordType.Pair(NO_KEY, row)));

    ShuffleSpec shuffle = new ShuffleSpec();
    shuffle.value = row.type;
    shuffle.totalOrder = true;
    shuffle.samples = whole.spec.shuffle.samples;
    shuffle.sortBy = whole.spec.shuffle.sortBy;
    shuffle.limit = whole.spec.shuffle.limit;
    shuffle.reducers = shuffle.limit >= 0 ? 1 : whole.reducers;
    shuffle.keyBy(shuffle.sortBy);

    InputPlan input =
        new InputPaths(records, Collections.singletonList(between.path().toString()), base)
            .plan(whole.engine, whole.output.path());
    return new JobPlan(
        whole,
        new ResolvedJob(
            whole.spec.name + " (sorting)",
            Collections.singletonList(records),
            shuffle,
            Collections.singletonList(whole.spec.mainOutput())),
        base,
        new InputPlans(Collections.singletonList(input)),
        whole.output);
  }

  @Override
  public void close() {
    between.close();
    folders.close();
  }
}
