package dev.annoop.runtime.internal.steps;

import dev.annoop.runtime.internal.checkpoint.NewFiles;
import dev.annoop.runtime.internal.output.write.StepSource;
import dev.annoop.runtime.internal.settings.OutputSpec;
import dev.annoop.runtime.internal.settings.RecordType;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** What ties a job to the other steps of its workflow. A job that runs by itself has none. */
public final class StepLinks {
  /** Such as "page-rank, step 2 (spread)". */
  public final String title;

  /** Whether only later steps read the output. */
  public final boolean intermediate;

  /** Whether no other job of the run follows. */
  public boolean isLast;

  /** Null unless the step is to be kept under {@code --keep-steps}. */
  public KeptSteps.@Nullable Step kept;

  /** By the input's place, those that are an earlier step's records. */
  public final Map<Integer, RecordType.Pair> fed = new HashMap<>();

  /** The workflow's {@code --reducers}, for a step that reduces and states no number. */
  public @Nullable Integer reducers;

  /** For the last step, the side outputs of the others, which it publishes with its own. */
  public List<Path> carried = Collections.emptyList();

  /** For a step that publishes an output, the full paths of what earlier steps have read. */
  public Collection<String> readEarlier = Collections.emptyList();

  /** The conditions of {@code --where} that this step or an earlier one has applied. */
  public Set<String> conditionsTaken = new HashSet<>();

  /** The fields of the rows that they read from files, which a condition could name. */
  public Set<String> fieldsRead = new LinkedHashSet<>();

  /** The workflow's, under {@code --only-new}. */
  public @Nullable NewFiles newFiles;

  /** The places of the inputs that are the workflow's own INPUT arguments. */
  public final Set<Integer> arguments = new HashSet<>();

  /** Whether the workflow is to replace all of an output that has files. */
  public boolean replacesFiles;

  public StepLinks(String title, boolean intermediate) {
    this.title = title;
    this.intermediate = intermediate;
  }

  /** The output in the form that only a later step reads. */
  public static OutputSpec forLaterSteps(OutputSpec declared, RecordType key, RecordType value) {
    OutputSpec output = new OutputSpec();
    output.key = declared.key;
    output.value = declared.value;
    output.codec = declared.codec;
    output.format = StepSource.outputFormat();
    output.step = new RecordType.Pair(key, value);
    return output;
  }

  /** What a step's folders and files are named for. */
  public static String label(int number) {
    return "step-" + number;
  }
}
