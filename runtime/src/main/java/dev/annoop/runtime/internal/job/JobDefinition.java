package dev.annoop.runtime.internal.job;

import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.runtime.internal.input.list.FileFilter;
import dev.annoop.runtime.internal.input.source.WholeFileDecoder;
import dev.annoop.runtime.internal.settings.InputSpec;
import dev.annoop.runtime.internal.settings.OptionSpec;
import dev.annoop.runtime.internal.settings.OutputSpec;
import dev.annoop.runtime.internal.settings.ShuffleSpec;
import dev.annoop.runtime.internal.spi.Classes;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What a driver's {@link JobSpec} has gathered. Options and settings may yet overrule it, so it is
 * only ever read to make a {@link ResolvedJob}.
 */
public final class JobDefinition {
  /** Implemented by drivers. A task creates the driver again to get the fields' setters. */
  public interface Provider {
    JobDefinition definition();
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

  /** One input, with what the annotations say of its source. */
  public static final class Input {
    public final InputSpec.Builder spec = new InputSpec.Builder();
    public final FileFilter.Builder files = new FileFilter.Builder();
    public final WholeFileDecoder.Builder wholeFile = new WholeFileDecoder.Builder();
    public boolean readsWholeFiles;
    public @Nullable Class<?> format;
    public @Nullable RowSpec rows;

    /** Whether the mapper reads nothing but an earlier step's records. */
    public boolean stepOnly;

    /** The key and the value that the mapper emits. */
    public List<Class<?>> emits = Collections.emptyList();
  }

  /**
   * A field that is filled in every instance of its owner.
   *
   * @param <T> what names its value: an option, or a side output
   */
  public static final class Injection<T> {
    public final Class<?> owner;
    public final T source;
    public final BiConsumer<Object, Object> setter;

    public Injection(Class<?> owner, T source, BiConsumer<?, ?> setter) {
      this.owner = owner;
      this.source = source;
      this.setter = Classes.erased(setter);
    }
  }

  public final String name;
  public final List<Input> inputs = new ArrayList<>(Collections.singletonList(new Input()));
  public final ShuffleSpec.Builder shuffle = new ShuffleSpec.Builder();
  public final OutputSpec.Builder output = new OutputSpec.Builder();

  // Null leaves each of these to the mapper or the site.
  public @Nullable Class<?> outputKey;
  public @Nullable Class<?> outputValue;
  public @Nullable Class<?> outputFormat;

  public final List<Injection<OptionSpec>> fields = new ArrayList<>();
  public final Map<String, OutputSpec.Builder> sideOutputs = new LinkedHashMap<>();
  public final List<Injection<String>> outputFields = new ArrayList<>();
  public final List<JobSpec.Configurer> configurers = new ArrayList<>();

  /** The values of the driver's {@code with} methods, by the option that each stands for. */
  public final Map<String, Object> presets = new HashMap<>();

  /** A workflow sets this in place of all that describes one job. */
  public @Nullable Workflow workflow;

  public String description = "";

  public JobDefinition(String name) {
    this.name = name;
  }

  /** Returns the input that is being described, which is the last so far. */
  public Input input() {
    return inputs.get(inputs.size() - 1);
  }

  /** Whether each input has an option, so that the only argument is the output. */
  public boolean namesInputs() {
    return !input().spec.name.isEmpty();
  }

  /** Each option once, though several fields may share it. */
  public Collection<OptionSpec> options() {
    Map<String, OptionSpec> options = new LinkedHashMap<>();
    fields.forEach(field -> options.putIfAbsent(field.source.name, field.source));
    return options.values();
  }
}
