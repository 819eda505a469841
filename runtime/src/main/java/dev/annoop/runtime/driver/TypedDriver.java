package dev.annoop.runtime.driver;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.checkpoint.NewFiles;
import dev.annoop.runtime.internal.request.Flag;
import dev.annoop.runtime.internal.settings.ShuffleSpec;
import dev.annoop.runtime.internal.settings.SkipLimit;
import dev.annoop.runtime.internal.spi.Classes;
import dev.annoop.runtime.internal.spi.sink.OutputMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * A driver with a typed method for each option. Each changes this driver and returns it. An option
 * that is also among the arguments of a run takes its value from there. The methods of newer
 * options are not final, so that the driver of a job with a field of that name can override them.
 *
 * @param <D> the driver's own class
 */
public abstract class TypedDriver<D extends TypedDriver<D>> extends JobDriver {
  /** Sets {@code --reducers}. */
  public final D withReducers(int count) {
    return with(Flag.REDUCERS.key(), count);
  }

  /** Sets {@code --reducers auto}. */
  public final D withAutoReducers() {
    return with(Flag.REDUCERS.key(), ShuffleSpec.AUTO);
  }

  /** Sets {@code --threads}. */
  public final D withThreads(int count) {
    return with(Flag.THREADS.key(), count);
  }

  /** Sets {@code --include}. */
  public final D withInclude(String... globs) {
    return with(Flag.INCLUDE.key(), Arrays.asList(globs.clone()));
  }

  /** Sets {@code --exclude}. */
  public final D withExclude(String... globs) {
    return with(Flag.EXCLUDE.key(), Arrays.asList(globs.clone()));
  }

  /** Sets {@code --where}. A job's own field of this name overrides it. */
  public D withWhere(String... conditions) {
    return with(Flag.WHERE.key(), Arrays.asList(conditions.clone()));
  }

  /** Sets {@code --charset} to a charset's name, or {@code "raw"}. */
  public final D withCharset(String name) {
    return with(Flag.CHARSET.key(), name);
  }

  /** Sets {@code --compress} to a codec's name, or {@code "none"}. */
  public final D withCompress(String codec) {
    return with(Flag.COMPRESS.key(), codec);
  }

  /** Sets {@code --skip-bad-files N}. */
  public final D withSkipBadFiles(long most) {
    return with(Flag.SKIP_BAD_FILES.key(), SkipLimit.count(most));
  }

  /** Sets {@code --skip-bad-files N%}. */
  public final D withSkipBadFilesPercent(double most) {
    return with(Flag.SKIP_BAD_FILES.key(), SkipLimit.percent(most));
  }

  /** Sets {@code --skip-bad-records N}. */
  public final D withSkipBadRecords(long most) {
    return with(Flag.SKIP_BAD_RECORDS.key(), SkipLimit.count(most));
  }

  /** Sets {@code --skip-bad-records N%}. */
  public final D withSkipBadRecordsPercent(double most) {
    return with(Flag.SKIP_BAD_RECORDS.key(), SkipLimit.percent(most));
  }

  /** Sets {@code --overwrite}. */
  public final D withOverwrite(boolean on) {
    return with(Flag.OVERWRITE.key(), on);
  }

  /** Sets {@code --overwrite=all}. */
  public final D withOverwriteAll() {
    return with(Flag.OVERWRITE.key(), OutputMode.ALL);
  }

  /** Sets {@code --overwrite=partitions}, for a job with {@link dev.annoop.PartitionBy}. */
  public final D withOverwritePartitions() {
    return with(Flag.OVERWRITE.key(), OutputMode.PARTITIONS);
  }

  /** Sets {@code --append}. A job's own field of this name overrides it. */
  public D withAppend(boolean on) {
    return with(Flag.APPEND.key(), on);
  }

  /** Sets {@code --only-new}. A job's own field of this name overrides it. */
  public D withOnlyNew(boolean on) {
    return with(Flag.ONLY_NEW.key(), on);
  }

  /** Sets {@code --only-changed}. A job's own field of this name overrides it. */
  public D withOnlyChanged(boolean on) {
    return with(Flag.ONLY_CHANGED.key(), on);
  }

  /** Sets {@code --min-age}. A job's own field of this name overrides it. */
  public D withMinAge(Duration age) {
    return with(Flag.MIN_AGE.key(), age);
  }

  /** Sets {@code --on-changed skip}. */
  public final D withOnChangedSkip() {
    return with(Flag.ON_CHANGED.key(), NewFiles.OnChanged.SKIP);
  }

  /** Sets {@code --on-changed again}. */
  public final D withOnChangedAgain() {
    return with(Flag.ON_CHANGED.key(), NewFiles.OnChanged.AGAIN);
  }

  /** Sets {@code --allow-empty}. A job's own field of this name overrides it. */
  public D withAllowEmpty(boolean on) {
    return with(Flag.ALLOW_EMPTY.key(), on);
  }

  /** Sets {@code --bare-files}. A job's own field of this name overrides it. */
  public D withBareFiles(boolean on) {
    return with(Flag.BARE_FILES.key(), on);
  }

  /** Sets {@code --skip-if-done}. A job's own field of this name overrides it. */
  public D withSkipIfDone(boolean on) {
    return with(Flag.SKIP_IF_DONE.key(), on);
  }

  /** Sets {@code --report}. A job's own field of this name overrides it. */
  public D withReport(String... files) {
    return with(Flag.REPORT.key(), Arrays.asList(files.clone()));
  }

  /** Sets a workflow's {@code --keep-steps}. A job's own field of this name overrides it. */
  public D withKeepSteps(String folder) {
    return with(Flag.KEEP_STEPS.key(), folder);
  }

  /** Sets a workflow's {@code --resume-at}. A job's own field of this name overrides it. */
  public D withResumeAt(int step) {
    return with(Flag.RESUME_AT.key(), step);
  }

  /** Sets {@code --detach}. */
  public final D withDetach(boolean on) {
    return with(Flag.DETACH.key(), on);
  }

  /** Sets {@code --dry-run}. */
  public final D withDryRun(boolean on) {
    return with(Flag.DRY_RUN.key(), on);
  }

  /** Sets one of Hadoop's keys, as {@code -D} does. */
  public final D withSetting(String key, String value) {
    List<Object> definitions =
        new ArrayList<>((List<?>) presets.getOrDefault("-D", Collections.emptyList()));
    definitions.add(key + "=" + value);
    return with("-D", definitions);
  }

  /**
   * Sets an option that this job has, for a typed method of the subclass.
   *
   * @param option as it is typed, such as {@code --min-length}
   * @param value of the field's type; for a side file, its path as a {@code String}, or a step's
   *     records
   */
  protected final D with(String option, Object value) {
    presets.put(option, requireNonNull(value, option));
    return Classes.<D>erased(this);
  }

  /** Sets the option of one of several inputs, for a typed method of the subclass. */
  protected final D reading(String option, String[] paths) {
    return with(option, Arrays.asList(paths.clone()));
  }
}
