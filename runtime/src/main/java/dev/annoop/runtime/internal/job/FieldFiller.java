package dev.annoop.runtime.internal.job;

import dev.annoop.runtime.internal.settings.OptionSpec;
import dev.annoop.runtime.internal.sidefile.SideFiles;
import dev.annoop.runtime.internal.spi.Classes;
import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;

/** Injects parameters, side files and side outputs into one task's mappers and reducers. */
final class FieldFiller {
  private final TaskRuntime task;
  private final TaskPlan plan;
  private final Configuration conf;
  private final Map<Class<?>, Consumer<Object>> fillers = new HashMap<>();
  private final Set<OptionSpec> sideFilesUsed = new HashSet<>();

  FieldFiller(TaskRuntime task, TaskPlan plan, Configuration conf) {
    this.task = task;
    this.plan = plan;
    this.conf = conf;
  }

  /** Creates a user's class, from this configuration's class loader, with its fields filled. */
  public Object create(String className, Configuration userConf) throws IOException {
    Object instance = Classes.create(Classes.named(className, userConf));
    filler(instance.getClass(), userConf).accept(instance);
    return instance;
  }

  private synchronized Consumer<Object> filler(Class<?> type, Configuration userConf)
      throws IOException {
    Consumer<Object> filler = fillers.get(type);
    if (filler == null) {
      filler = target -> {};
      JobDefinition definition =
          plan.values.isEmpty() && plan.spec.sideOutputs().isEmpty()
              ? new JobDefinition("")
              : ((JobDefinition.Provider)
                      Classes.create(Classes.named(plan.driver.getName(), userConf)))
                  .definition();
      for (JobDefinition.Injection<String> field : definition.outputFields) {
        if (field.owner.isAssignableFrom(type)) {
          filler =
              filler.andThen(
                  target -> field.setter.accept(target, task.sideOutputs.apply(field.source)));
        }
      }
      for (JobDefinition.Injection<OptionSpec> field : definition.fields) {
        Object sent = plan.values.get(field.source.name);
        if (sent != null && field.owner.isAssignableFrom(type)) {
          Object value = receive(field.source, sent);
          filler = filler.andThen(target -> field.setter.accept(target, value));
        }
      }
      fillers.put(type, filler);
    }
    return filler;
  }

  private Object receive(OptionSpec option, Object sent) throws IOException {
    if (option.sideFile != null) {
      sideFilesUsed.add(option);
      return task.job.sideFiles.get(
          option,
          new File((String) sent).getAbsoluteFile(),
          new SideFiles.Context(
              conf,
              plan.spec.leadInput().charset,
              plan.placement.heap(task.attempt.getTaskType())));
    }
    // A constant is found by name, since the sampler has its own copy of the enum.
    return !(sent instanceof Enum)
        ? sent
        : Arrays.stream(option.type.getEnumConstants())
            .filter(constant -> ((Enum<?>) constant).name().equals(((Enum<?>) sent).name()))
            .findFirst()
            .get();
  }

  /** Fails if the user's code has changed a value that other mappers and reducers share. */
  public synchronized void checkSideFiles() throws IOException {
    for (OptionSpec option : sideFilesUsed) {
      task.job.sideFiles.checkUnchanged(option);
    }
  }
}
