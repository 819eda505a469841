package dev.annoop.runtime.internal.job;

import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.settings.InputSpec;
import dev.annoop.runtime.internal.settings.OutputSpec;
import dev.annoop.runtime.internal.settings.ShuffleSpec;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A job, with every source of its settings taken into account. Tasks get it too. */
public final class ResolvedJob implements Serializable {
  private static final long serialVersionUID = 1L;

  public final String name;
  public final List<InputSpec> inputs;
  public final ShuffleSpec shuffle;
  public final List<OutputSpec> outputs;

  public ResolvedJob(
      String name, List<InputSpec> inputs, ShuffleSpec shuffle, List<OutputSpec> outputs) {
    this.name = name;
    this.inputs = Collections.unmodifiableList(new ArrayList<>(inputs));
    this.shuffle = shuffle;
    this.outputs = Collections.unmodifiableList(new ArrayList<>(outputs));
  }

  /** The input whose limits on skipping and whose charset hold for the whole job. */
  public InputSpec leadInput() {
    return inputs.stream().filter(input -> !input.isFed()).findFirst().orElse(inputs.get(0));
  }

  public List<OutputSpec> sideOutputs() {
    return outputs.subList(1, outputs.size());
  }

  public List<String> sideFolders() {
    return sideOutputs().stream().map(OutputSpec::folder).collect(toList());
  }

  /** Where {@code context.write} goes. */
  public OutputSpec mainOutput() {
    return outputs.get(0);
  }
}
