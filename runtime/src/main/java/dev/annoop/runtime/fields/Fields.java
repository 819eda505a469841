package dev.annoop.runtime.fields;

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
import org.apache.hadoop.util.ReflectionUtils;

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

  /** Loads the values for one class. The result fills any number of its instances. */
  public static Consumer<Object> load(Configuration conf, Class<?> type) throws IOException {
    List<Consumer<Object>> fillers = new ArrayList<>();
    Class<? extends Source> driver = conf.getClass(Keys.DRIVER, null, Source.class);
    if (driver != null) {
      for (Binding<?, ?> binding : ReflectionUtils.newInstance(driver, null).fields().bindings) {
        if (binding.owner.isAssignableFrom(type)) {
          fillers.add(binding.load(conf));
        }
      }
    }
    return target -> fillers.forEach(filler -> filler.accept(target));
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

    Consumer<Object> load(Configuration conf) throws IOException {
      T value = option.receive(conf);
      return value == null ? target -> {} : target -> setter.accept(owner.cast(target), value);
    }
  }
}
