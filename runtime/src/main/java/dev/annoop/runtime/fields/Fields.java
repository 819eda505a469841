package dev.annoop.runtime.fields;

import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.common.Classes;
import dev.annoop.runtime.common.Keys;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;

/** Internal: a job's options, and the fields that they fill. */
public final class Fields {
  /** Implemented by drivers. A task creates its job's driver to get at the setters. */
  public interface Source {
    Fields fields();
  }

  private final List<Binding<?, ?>> bindings = new ArrayList<>();

  public <O, T> void add(Class<O> owner, Option<T> option, BiConsumer<O, T> setter) {
    bindings.add(new Binding<>(owner, option, setter));
  }

  /** Each option once, though several fields may share it. */
  public Collection<Option<?>> options() {
    Map<String, Option<?>> options = new LinkedHashMap<>();
    bindings.forEach(binding -> options.putIfAbsent(binding.option.name(), binding.option));
    return options.values();
  }

  /** The classes whose fields an option fills. */
  public List<Class<?>> owners(Option<?> option) {
    return bindings.stream()
        .filter(binding -> binding.option.name().equals(option.name()))
        .<Class<?>>map(binding -> binding.owner)
        .collect(toList());
  }

  /** An estimate of the heap that this process's side files take. */
  public static long heapInUse() {
    return LoadedFiles.heapInUse();
  }

  /** Loads the values for one class. */
  public static Values load(Configuration conf, Class<?> type) throws IOException {
    Values values = new Values(conf);
    Class<? extends Source> driver = conf.getClass(Keys.DRIVER, null, Source.class);
    if (driver != null) {
      for (Binding<?, ?> binding : Classes.create(driver).fields().bindings) {
        if (binding.owner.isAssignableFrom(type)) {
          binding.load(conf, values);
        }
      }
    }
    return values;
  }

  /** Fills any number of a class's instances. */
  public static final class Values {
    private final List<Consumer<Object>> fillers = new ArrayList<>();
    private final List<Option<?>> options = new ArrayList<>();
    private final Configuration conf;

    private Values(Configuration conf) {
      this.conf = conf;
    }

    public void fill(Object target) {
      fillers.forEach(filler -> filler.accept(target));
    }

    /** Fails if the user's code has changed a value that other mappers and reducers share. */
    public void checkUnchanged() throws IOException {
      for (Option<?> option : options) {
        option.checkUnchanged(conf);
      }
    }
  }

  private static final class Binding<O, T> {
    final Class<O> owner;
    final Option<T> option;
    final BiConsumer<O, T> setter;

    Binding(Class<O> owner, Option<T> option, BiConsumer<O, T> setter) {
      this.owner = owner;
      this.option = option;
      this.setter = setter;
    }

    void load(Configuration conf, Values values) throws IOException {
      T value = option.receive(conf);
      if (value != null) {
        values.fillers.add(target -> setter.accept(owner.cast(target), value));
        values.options.add(option);
      }
    }
  }
}
