package dev.annoop.runtime.internal.request;

import dev.annoop.runtime.internal.checkpoint.NewFiles;
import dev.annoop.runtime.internal.settings.RecordType;
import dev.annoop.runtime.internal.spi.table.Connectors;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** A job's place among the jobs of its run. A job that runs by itself is that run's last step. */
public final class JobStep {
  /** Who reads what a step writes. */
  public enum Role {
    /** Only later steps do. */
    INTERMEDIATE,
    /** It writes a further output of its workflow. */
    SAVING,
    /** It writes the run's output, and no job follows. */
    LAST
  }

  /** Such as "page-rank, step 2 (spread)". */
  public final String title;

  public final Role role;
  public final boolean inWorkflow;

  /** By the input's place, those that are an earlier step's records. */
  public final Map<Integer, RecordType.Pair> fed;

  /** The places of the inputs that are the workflow's own INPUT arguments. */
  public final Set<Integer> arguments;

  /** Whether the workflow is to replace all of an output that has files. */
  public final boolean replacesFiles;

  /** The workflow's {@code --reducers}, for a step that reduces and states no number. */
  public final @Nullable Integer reducers;

  /**
   * Whether its workflow reads only what is new, and has not said that partial groups may be
   * appended.
   */
  public final boolean needsWholeGroups;

  /** The workflow's, under {@code --only-new}. */
  public final @Nullable NewFiles newFiles;

  public final Conditions conditions;

  public final Connectors connectors;

  /** The folders with the side outputs of earlier steps, which this one publishes with its own. */
  public final List<Path> carried;

  /** The full paths of what earlier steps have read, which this one's output must not hold. */
  public final Set<String> readEarlier;

  /** A step while its workflow links it to the others. */
  public static final class Builder {
    public final Map<Integer, RecordType.Pair> fed = new HashMap<>();
    public final Set<Integer> arguments = new HashSet<>();
    public final List<Path> carried = new ArrayList<>();
    public boolean inWorkflow;
    public boolean replacesFiles;
    public boolean needsWholeGroups;
    public @Nullable Integer reducers;
    public @Nullable NewFiles newFiles;
    public Conditions conditions = new Conditions();
    public Connectors connectors = new Connectors();
    public Set<String> readEarlier = Collections.emptySet();

    public JobStep build(String title, Role role) {
      return new JobStep(this, title, role);
    }
  }

  private JobStep(Builder links, String title, Role role) {
    this.title = title;
    this.role = role;
    inWorkflow = links.inWorkflow;
    fed = links.fed;
    arguments = links.arguments;
    replacesFiles = links.replacesFiles;
    needsWholeGroups = links.needsWholeGroups;
    reducers = links.reducers;
    newFiles = links.newFiles;
    conditions = links.conditions;
    connectors = links.connectors;
    carried = links.carried;
    readEarlier = links.readEarlier;
  }

  public static JobStep alone(String name) {
    return new Builder().build(name, Role.LAST);
  }

  public boolean isIntermediate() {
    return role == Role.INTERMEDIATE;
  }

  /** What a step's folders and files are named for. */
  public static String label(int number) {
    return "step-" + number;
  }
}
