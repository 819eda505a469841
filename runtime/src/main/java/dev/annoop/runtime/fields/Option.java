package dev.annoop.runtime.fields;

import dev.annoop.runtime.common.Keys;
import dev.annoop.runtime.common.Refusal;
import dev.annoop.runtime.common.Workspace;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.jspecify.annotations.Nullable;

/**
 * A job's own command-line option, whose value fills fields in tasks.
 *
 * @param <T> the type of those fields
 */
public abstract class Option<T> {
  private final String name;
  private String description = "";
  private boolean required;

  Option(String name) {
    this.name = name;
  }

  /** A parameter of type {@code String}, a primitive or its box, an enum, or {@code Pattern}. */
  public static <T> Option<T> param(String name, Class<T> type) {
    return new ParamOption<>(name, type);
  }

  /** A side file. */
  public static <T> Option<T> cacheFile(String name, SideFile<T> type) {
    return cacheFile(name, type, "");
  }

  /** A side file, with the path to use when the option is absent. */
  public static <T> Option<T> cacheFile(String name, SideFile<T> type, String defaultPath) {
    return new FileOption<>(name, type, defaultPath);
  }

  /** Makes the job refuse to start without a value. */
  public final Option<T> required() {
    required = true;
    return this;
  }

  /** Sets the text for {@code --help}. */
  public final Option<T> describedAs(String text) {
    description = text;
    return this;
  }

  /** The option as it is typed, such as {@code --min-length}. */
  public final String flag() {
    return "--" + name;
  }

  /** What {@code --help} says of the option. */
  public String help() {
    return ((required && !hasDefault() ? "Required. " : "") + description).trim();
  }

  /** What stands for the value in {@code --help}; empty for a switch. */
  public abstract String label();

  /**
   * On the client: checks the value and hands it to the job.
   *
   * @param typed the value on the command line, or null
   * @param sideFiles is told of each file that the option reads
   */
  public final void apply(
      @Nullable String typed, Job job, Workspace workspace, List<Path> sideFiles)
      throws IOException {
    if (typed == null && required && !hasDefault()) {
      throw new Refusal("Missing required option " + (flag() + " " + label()).trim() + ".");
    }
    send(typed, job, workspace, sideFiles);
  }

  /** Whether tasks will get a value. */
  public final boolean isSent(Configuration conf) {
    return conf.getRaw(Keys.OPTION_PREFIX + name) != null
        || conf.getRaw(Keys.SHIPPED_PREFIX + name) != null;
  }

  /** Whether the job's charset matters to this option. */
  public boolean readsText() {
    return false;
  }

  void checkUnchanged(Configuration conf) throws IOException {}

  final String name() {
    return name;
  }

  final boolean isRequired() {
    return required;
  }

  boolean hasDefault() {
    return false;
  }

  abstract void send(@Nullable String typed, Job job, Workspace workspace, List<Path> sideFiles)
      throws IOException;

  /** In a task: the value, or null if the field is to keep its own. */
  abstract @Nullable T receive(Configuration conf) throws IOException;
}
