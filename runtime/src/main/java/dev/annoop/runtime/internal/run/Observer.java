package dev.annoop.runtime.internal.run;

import dev.annoop.runtime.internal.engine.WiredJob;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobStatus;

/** Is told how a run is going. From Java, nobody is. */
public interface Observer {
  default void began() {}

  default void submitted(Job job, String trackingUrl) {}

  default void progress(WiredJob wired, JobStatus status) {}

  default void ended() {}

  default void stepSucceeded(String summary) {}
}
