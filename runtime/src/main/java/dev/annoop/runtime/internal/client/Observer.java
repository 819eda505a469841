package dev.annoop.runtime.internal.client;

import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobStatus;

/** Is told how a run is going. From Java, nobody is. */
interface Observer {
  default void submitted(Job job, String trackingUrl) {}

  default void progress(WiredJob wired, JobStatus status) {}

  default void ended() {}

  default void stepSucceeded(String summary) {}
}
