package dev.annoop.runtime.driver;

import dev.annoop.runtime.JobException;
import dev.annoop.runtime.JobResult;
import dev.annoop.runtime.Jobs;
import dev.annoop.runtime.internal.cli.Shell;
import dev.annoop.runtime.internal.job.JobDefinition;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.util.Tool;

/**
 * A job with its command line. Generated drivers extend this, and a hand-written one may too. Tasks
 * of a job with fields create the driver again, so it then needs a constructor without parameters.
 */
public abstract class JobDriver extends Configured implements Tool, JobDefinition.Provider {
  /** Only the manifest names the jar's main class, so a jar that is minimised would lose it. */
  @SuppressWarnings("UnusedVariable")
  private static final Class<?> LAUNCHER = Jobs.class;

  /** The values of the {@code with} methods, by the option that each stands for. */
  final Map<String, Object> presets = new HashMap<>();

  /** Describes the job. Called on the client and in tasks, and must give the same in both. */
  public abstract JobSpec define();

  /**
   * Runs the job as the command line does. Takes Hadoop's generic options itself, so {@code
   * ToolRunner} is not needed.
   *
   * @return 0 for success, 1 for a failed job, 2 for a mistake found before submission
   */
  @Override
  public final int run(String[] args) {
    return shell().run(args);
  }

  /**
   * Runs the job and prints nothing. Several threads may each run a driver of their own.
   *
   * @param args the command line's: options, then the inputs and the output
   * @throws JobException if the job is refused or fails
   */
  public final JobResult execute(String... args) {
    return shell().execute(args);
  }

  private Shell shell() {
    return new Shell(getClass(), definition(), getConf() == null ? new Configuration() : getConf());
  }

  /**
   * Internal.
   *
   * @hidden
   */
  @Override
  public final JobDefinition definition() {
    JobDefinition definition = define().definition;
    definition.presets.clear();
    definition.presets.putAll(presets);
    return definition;
  }
}
