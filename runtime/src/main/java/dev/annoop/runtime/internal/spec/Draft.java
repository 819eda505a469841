package dev.annoop.runtime.internal.spec;

import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.runtime.internal.hadoop.Classes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.mapreduce.Job;
import org.jspecify.annotations.Nullable;

/** A job as its driver declares it, which options and settings may yet overrule. */
public final class Draft {
  /**
   * Implemented by drivers. A task creates its job's driver again to get at the fields' setters.
   */
  public interface Source {
    Draft draft();
  }

  /** A {@code @Configure} method. */
  public interface Step {
    void apply(Job job) throws Exception;
  }

  /** A {@code @Workflow} class, and how to run an instance of it. */
  public static final class Workflow {
    public final Class<?> type;
    public final JobSpec.Steps<Object> steps;

    public Workflow(Class<?> type, JobSpec.Steps<?> steps) {
      this.type = type;
      this.steps = Classes.erased(steps);
    }
  }

  public final String name;
  public final List<InputSpec.Builder> inputs =
      new ArrayList<>(Collections.singletonList(new InputSpec.Builder()));
  public final ShuffleSpec.Builder shuffle = new ShuffleSpec.Builder();
  public final OutputSpec.Builder output = new OutputSpec.Builder();
  public final List<FieldSpec> fields = new ArrayList<>();
  public final Map<String, OutputSpec.Builder> sideOutputs = new LinkedHashMap<>();
  public final List<OutputField> outputFields = new ArrayList<>();
  public final List<Step> steps = new ArrayList<>();

  /** The values of the driver's {@code with} methods, by the option that each stands for. */
  public final Map<String, Object> presets = new HashMap<>();

  /** Set in place of all that describes one job. */
  public @Nullable Workflow workflow;

  public String description = "";

  public Draft(String name) {
    this.name = name;
  }

  /** The one that is being described: the last so far. */
  public InputSpec.Builder input() {
    return inputs.get(inputs.size() - 1);
  }

  /** Whether each input has an option, so that the only argument is the output. */
  public boolean namesInputs() {
    return !input().name.isEmpty();
  }

  /** Each option once, though several fields may share it. */
  public Collection<OptionSpec> options() {
    Map<String, OptionSpec> options = new LinkedHashMap<>();
    fields.forEach(field -> options.putIfAbsent(field.option.name, field.option));
    return options.values();
  }
}
