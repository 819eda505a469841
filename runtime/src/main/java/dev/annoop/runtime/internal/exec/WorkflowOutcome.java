package dev.annoop.runtime.internal.exec;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.annoop.runtime.internal.spec.Spec;
import dev.annoop.runtime.internal.task.Counts;
import dev.annoop.runtime.internal.text.Sizes;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToLongFunction;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Counters;

/** A workflow's result: its first step's input, its last step's output, and the counters of all. */
final class WorkflowOutcome implements Ended {
  private final String name;
  private final List<Outcome> steps;
  private final Outcome first;
  private final Outcome last;
  private final Duration elapsed;

  WorkflowOutcome(String name, List<Outcome> steps, Duration elapsed) {
    this.name = name;
    this.steps = steps;
    this.first = steps.get(0);
    this.last = steps.get(steps.size() - 1);
    this.elapsed = elapsed;
  }

  private long sum(ToLongFunction<Outcome> figure) {
    return steps.stream().mapToLong(figure).sum();
  }

  @Override
  public long counter(Enum<?> name) {
    return sum(step -> step.counter(name));
  }

  @Override
  public long counter(String group, String name) {
    return sum(step -> step.counter(group, name));
  }

  @Override
  public Counters counters() {
    Counters all = new Counters();
    steps.forEach(step -> all.incrAllCounters(step.counters()));
    return all;
  }

  @Override
  public Collection<String> sideFolders() {

    return steps.stream().flatMap(step -> step.sideFolders().stream()).collect(toSet());
  }

  @Override
  public Path output() {
    return last.output();
  }

  @Override
  public Optional<String> jobId() {
    return last.jobId();
  }

  @Override
  public int inputFiles() {
    return first.inputFiles();
  }

  @Override
  public long inputBytes() {
    return first.inputBytes();
  }

  @Override
  public int splits() {
    return first.splits();
  }

  @Override
  public long recordsRead() {
    return first.recordsRead();
  }

  @Override
  public long recordsWritten() {
    return last.mainRecords() + counter(Counts.GROUP, Counts.NAMED_RECORDS);
  }

  @Override
  public long skippedFiles() {
    return sum(Outcome::skippedFiles);
  }

  @Override
  public long skippedRecords() {
    return sum(Outcome::skippedRecords);
  }

  @Override
  public int outputFiles() {
    return last.outputFiles();
  }

  @Override
  public long outputBytes() {
    return last.outputBytes();
  }

  @Override
  public Duration elapsed() {
    return elapsed;
  }

  @Override
  public String summary() {
    return steps.stream().map(Outcome::summary).collect(joining()) + unprinted();
  }

  @Override
  public String unprinted() {
    return String.format(
        Locale.ROOT,
        "%s finished in %.1f s, after %s%n",
        name,
        elapsed.toMillis() / 1e3,
        Sizes.count(steps.size(), "step"));
  }

  @Override
  public Spec spec() {
    return last.spec();
  }
}
