package dev.annoop.runtime.internal.job;

import dev.annoop.runtime.internal.settings.Destination;
import dev.annoop.runtime.internal.settings.Placement;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** What the client tells the tasks and the committer of one job. */
public final class TaskPlan implements Serializable {
  private static final long serialVersionUID = 1L;

  public final ResolvedJob spec;
  public final Class<?> driver;
  public final int reducers;
  public final Placement placement;
  public final long inputBytes;

  /** It is negative if archives make the count unknown. */
  public final long inputFiles;

  /** Maps each option to a parameter's value, or to where tasks find a side file. */
  final Map<String, Object> values;

  /** For each of Hadoop's keys that now names a class of Annoop's, the user's class. */
  final Map<String, String> replaced;

  /** It is null for the job that samples. */
  public final @Nullable Destination destination;

  /** Where tasks find the split points, if the job has any. */
  public final @Nullable String splitPoints;

  /** The plan while Hadoop's keys are written. */
  public static final class Builder {
    public final Map<String, Object> values = new HashMap<>();
    public final Map<String, String> replaced = new HashMap<>();
    public long inputBytes;
    public long inputFiles;
    public @Nullable Destination destination;
    public @Nullable String splitPoints;

    /**
     * Names a class of Annoop's in a key. Tasks get the user's from {@link JobRuntime#replaced}.
     */
    public void replace(Configuration conf, String key, Class<?> ours) {
      replaced.put(key, conf.getTrimmed(key, ""));
      conf.set(key, ours.getName());
    }
  }

  public TaskPlan(
      ResolvedJob spec, Class<?> driver, int reducers, Placement placement, Builder wired) {
    this.spec = spec;
    this.driver = driver;
    this.reducers = reducers;
    this.placement = placement;
    inputBytes = wired.inputBytes;
    inputFiles = wired.inputFiles;
    values = new HashMap<>(wired.values);
    replaced = new HashMap<>(wired.replaced);
    destination = wired.destination;
    splitPoints = wired.splitPoints;
  }
}
