package dev.annoop.runtime.internal.job;

import dev.annoop.runtime.internal.settings.Destination;
import dev.annoop.runtime.internal.settings.Placement;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** What the client tells the tasks and the committer of one job. Only the client sets it. */
public final class TaskPlan implements Serializable {
  private static final long serialVersionUID = 1L;

  public final ResolvedJob spec;
  public final Class<?> driver;
  public final int reducers;
  public Placement placement;
  public long inputBytes;

  /** Negative if archives make it unknown. */
  public long inputFiles;

  /** By option: a parameter's value, or where tasks find a side file. */
  public final Map<String, Object> values = new HashMap<>();

  /** For each of Hadoop's keys that now names a class of Annoop's, the user's class. */
  public final Map<String, String> replaced = new HashMap<>();

  /** Null for the job that samples. */
  public @Nullable Destination destination;

  /** Where tasks find the split points, if the job has any. */
  public @Nullable String splitPoints;

  public TaskPlan(ResolvedJob spec, Class<?> driver, int reducers, Placement placement) {
    this.spec = spec;
    this.driver = driver;
    this.reducers = reducers;
    this.placement = placement;
  }

  /** Names a class of Annoop's in a key. Tasks get the user's from {@link JobRuntime#replaced}. */
  public void replace(Configuration conf, String key, Class<?> ours) {
    replaced.put(key, conf.getTrimmed(key, ""));
    conf.set(key, ours.getName());
  }
}
