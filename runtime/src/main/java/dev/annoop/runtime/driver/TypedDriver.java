package dev.annoop.runtime.driver;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.hadoop.Classes;
import dev.annoop.runtime.internal.spec.Overwrite;
import dev.annoop.runtime.internal.spec.Request;
import dev.annoop.runtime.internal.spec.ShuffleSpec;
import dev.annoop.runtime.internal.spec.SkipLimit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * A driver with a typed method for each option. Each changes this driver and returns it. An option
 * that is also among the arguments of a run takes its value from there.
 *
 * @param <D> the driver's own class
 */
public abstract class TypedDriver<D extends TypedDriver<D>> extends JobDriver {
  /** Sets {@code --reducers}. */
  public final D withReducers(int count) {
    return with(Request.REDUCERS.name, count);
  }

  /** Sets {@code --reducers auto}. */
  public final D withAutoReducers() {
    return with(Request.REDUCERS.name, ShuffleSpec.AUTO);
  }

  /** Sets {@code --threads}. */
  public final D withThreads(int count) {
    return with(Request.THREADS.name, count);
  }

  /** Sets {@code --include}. */
  public final D withInclude(String... globs) {
    return with(Request.INCLUDE.name, Arrays.asList(globs.clone()));
  }

  /** Sets {@code --exclude}. */
  public final D withExclude(String... globs) {
    return with(Request.EXCLUDE.name, Arrays.asList(globs.clone()));
  }

  /** Sets {@code --charset} to a charset's name, or {@code "raw"}. */
  public final D withCharset(String name) {
    return with(Request.CHARSET.name, name);
  }

  /** Sets {@code --compress} to a codec's name, or {@code "none"}. */
  public final D withCompress(String codec) {
    return with(Request.COMPRESS.name, codec);
  }

  /** Sets {@code --skip-bad-files N}. */
  public final D withSkipBadFiles(long most) {
    return with(Request.SKIP_BAD_FILES.name, SkipLimit.count(most));
  }

  /** Sets {@code --skip-bad-files N%}. */
  public final D withSkipBadFilesPercent(double most) {
    return with(Request.SKIP_BAD_FILES.name, SkipLimit.percent(most));
  }

  /** Sets {@code --skip-bad-records N}. */
  public final D withSkipBadRecords(long most) {
    return with(Request.SKIP_BAD_RECORDS.name, SkipLimit.count(most));
  }

  /** Sets {@code --skip-bad-records N%}. */
  public final D withSkipBadRecordsPercent(double most) {
    return with(Request.SKIP_BAD_RECORDS.name, SkipLimit.percent(most));
  }

  /** Sets {@code --overwrite}. */
  public final D withOverwrite(boolean on) {
    return with(Request.OVERWRITE.name, on);
  }

  /** Sets {@code --overwrite=all}. */
  public final D withOverwriteAll() {
    return with(Request.OVERWRITE.name, Overwrite.ALL);
  }

  /** Sets {@code --overwrite=partitions}, for a job with {@link dev.annoop.PartitionBy}. */
  public final D withOverwritePartitions() {
    return with(Request.OVERWRITE.name, Overwrite.PARTITIONS);
  }

  /** Sets {@code --allow-empty}. A job's own field of this name takes the method over. */
  public D withAllowEmpty(boolean on) {
    return with(Request.ALLOW_EMPTY.key, on);
  }

  /** Sets {@code --bare-files}. A job's own field of this name takes the method over. */
  public D withBareFiles(boolean on) {
    return with(Request.BARE_FILES.key, on);
  }

  /** Sets {@code --detach}. */
  public final D withDetach(boolean on) {
    return with(Request.DETACH.name, on);
  }

  /** Sets {@code --dry-run}. */
  public final D withDryRun(boolean on) {
    return with(Request.DRY_RUN.name, on);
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
   * @param value of the field's type; for a side file, its path as a {@code String}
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
