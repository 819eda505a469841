package dev.annoop.runtime;

import static java.util.stream.Collectors.joining;

import dev.annoop.runtime.driver.JobDriver;
import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.runtime.internal.cli.Shell;
import dev.annoop.runtime.internal.request.Flag;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.ReflectionUtils;

/** The main class of a job jar: runs one of its jobs by name, or lists them. */
public final class Jobs {

  private Jobs() {}

  /** Runs {@code JOB [options] INPUT... OUTPUT}, and exits with the job's code. */
  public static void main(String[] args) {
    System.exit(run(args));
  }

  /** Like {@link #main}, but returns the exit code. */
  public static int run(String... args) {
    List<JobDriver> drivers = new ArrayList<>();
    try {
      ServiceLoader.load(JobDriver.class).forEach(drivers::add);
    } catch (ServiceConfigurationError e) {
      System.err.println(
          "This jar lists a job that it cannot load. Rebuild it from clean. " + e.getMessage());
      return 2;
    }

    int at = 0;
    while (at < args.length
        && (Flag.HADOOP_OPTIONS.contains(args[at]) || args[at].startsWith("-D"))) {
      at += Flag.HADOOP_OPTIONS.contains(args[at]) ? 2 : 1;
    }
    if (at >= args.length || args[at].equals("--help") || args[at].equals("-h")) {
      return list(drivers);
    }
    List<String> rest = new ArrayList<>(Arrays.asList(args));
    String name = rest.remove(at);
    List<JobDriver> matches = named(name, drivers);
    if (matches.size() == 1) {
      return matches.get(0).run(rest.toArray(new String[0]));
    }
    if (matches.isEmpty()) {
      List<String> names =
          drivers.stream().map(driver -> driver.define().name()).collect(Collectors.toList());
      System.err.println(
          "Unknown job '"
              + name
              + "'. "
              + Shell.didYouMean(name, names)
              + "Give no arguments to list the jobs. A mapper is one only with an annotation, such"
              + " as @MapReduceJob.");
    } else {
      System.err.println(
          "Several jobs are named '"
              + name
              + "'. Use one of: "
              + matches.stream().map(driver -> driver.getClass().getName()).collect(joining(", ")));
    }
    return 2;
  }

  private static List<JobDriver> named(String name, List<JobDriver> drivers) {
    List<JobDriver> matches = new ArrayList<>();
    for (JobDriver driver : drivers) {
      Class<?> type = driver.getClass();
      if (name.equals(driver.define().name())
          || name.equals(type.getName())
          || name.equals(type.getSimpleName())) {
        matches.add(driver);
      }
    }
    if (matches.isEmpty()) {
      // A hand-written driver need not be in the services list.
      Configuration conf = new Configuration(false);
      Class<?> type = conf.getClassByNameOrNull(name);
      if (type != null && JobDriver.class.isAssignableFrom(type)) {
        matches.add(ReflectionUtils.newInstance(type.asSubclass(JobDriver.class), null));
      }
    }
    return matches;
  }

  private static int list(List<JobDriver> drivers) {
    if (drivers.isEmpty()) {
      System.err.println(
          "This jar lists no jobs. Is annoop-processor in annotationProcessorPaths, and does the"
              + " shade plugin merge services?");
      return 2;
    }
    List<JobSpec> jobs =
        drivers.stream()
            .map(JobDriver::define)
            .sorted(Comparator.comparing(JobSpec::name))
            .collect(Collectors.toList());
    int width = jobs.stream().mapToInt(job -> job.name().length()).max().orElse(1);
    System.out.printf("Usage: JOB [options] INPUT... OUTPUT%n%nJobs:%n");
    for (JobSpec job : jobs) {
      System.out.println(
          "  " + String.format("%-" + width + "s  %s", job.name(), job.description()).trim());
    }
    System.out.printf("%nJOB --help shows a job's options.%n");
    return 0;
  }
}
