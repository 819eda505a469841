package dev.annoop.runtime.internal.spec;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.mapreduce.Job;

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

  public final String name;
  public final InputSpec.Builder input = new InputSpec.Builder();
  public final ShuffleSpec.Builder shuffle = new ShuffleSpec.Builder();
  public final OutputSpec.Builder output = new OutputSpec.Builder();
  public final List<FieldSpec> fields = new ArrayList<>();
  public final List<Step> steps = new ArrayList<>();
  public String description = "";

  public Draft(String name) {
    this.name = name;
  }

  /** Each option once, though several fields may share it. */
  public Collection<OptionSpec> options() {
    Map<String, OptionSpec> options = new LinkedHashMap<>();
    fields.forEach(field -> options.putIfAbsent(field.option.name, field.option));
    return options.values();
  }
}
