package dev.annoop.runtime.internal.spec;

import java.io.Serializable;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** All that the client tells the tasks and the committer of one Hadoop job. */
public final class TaskPlan implements Serializable {
  private static final long serialVersionUID = 1L;

  public final Spec spec;
  public final Class<?> driver;
  public final Site site;
  public final int reducers;
  public final InputSize inputSize;

  /** By option: a parameter's value, or where tasks find a side file. */
  public final Map<String, Object> values;

  /** For each of Hadoop's keys that now names a stand-in, the class that it named before. */
  public final Map<String, String> replaced;

  /** Null for the job that samples. */
  public final @Nullable Destination destination;

  /** Where tasks find the split points, if the job has any. */
  public final @Nullable String splitPoints;

  public TaskPlan(
      Spec spec,
      Class<?> driver,
      Site site,
      int reducers,
      InputSize inputSize,
      Map<String, Object> values,
      Map<String, String> replaced,
      @Nullable Destination destination,
      @Nullable String splitPoints) {
    this.spec = spec;
    this.driver = driver;
    this.site = site;
    this.reducers = reducers;
    this.inputSize = inputSize;
    this.values = Collections.unmodifiableMap(new HashMap<>(values));
    this.replaced = Collections.unmodifiableMap(new HashMap<>(replaced));
    this.destination = destination;
    this.splitPoints = splitPoints;
  }
}
