package dev.annoop.runtime.driver;

import dev.annoop.runtime.Jobs;
import dev.annoop.runtime.fields.Fields;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.util.Tool;

/**
 * A job with its command line. Generated drivers extend this, and a hand-written one may too. Tasks
 * of a job with fields create the driver again, so it then needs a constructor without parameters.
 */
public abstract class JobDriver extends Configured implements Tool, Fields.Source {
  /** Only the manifest names the jar's main class, so a jar that is minimised would lose it. */
  @SuppressWarnings("UnusedVariable")
  private static final Class<?> LAUNCHER = Jobs.class;

  /** Describes the job. Called on the client and in tasks, and must give the same in both. */
  public abstract JobSpec define();

  /**
   * Runs the job. Takes Hadoop's generic options itself, so {@code ToolRunner} is not needed.
   *
   * @return 0 for success, 1 for a failed job, 2 for a mistake found before submission
   */
  @Override
  public final int run(String[] args) {
    return new Launch(getClass(), define(), getConf() == null ? new Configuration() : getConf())
        .run(args);
  }

  /** Internal: lets tasks fill the job's fields. */
  @Override
  public final Fields fields() {
    return define().fields;
  }
}
