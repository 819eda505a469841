package dev.annoop.benchmarks;

import dev.annoop.benchmarks.jobs.StockDriver;
import dev.annoop.harness.Command;
import dev.annoop.harness.TextFiles;
import dev.annoop.runtime.Jobs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FileUtil;

/**
 * Starts the benchmark jar on the local runner, with the same JVM and class path for both sides.
 */
final class LocalRuns {
  static final Path TARGET = Path.of("target").toAbsolutePath();
  static final Path JAR = TARGET.resolve("jobs.jar");

  /** The same jobs with Avro and Parquet, which would make every other job unpack a large jar. */
  static final Path FORMATS_JAR = TARGET.resolve("format-jobs.jar");

  static final String ANNOOP = Jobs.class.getName();
  static final String STOCK = StockDriver.class.getName();

  /** The JVM's own thresholds, which Spark and {@code hadoop jar} have and the launcher raises. */
  private static final String USUAL_JIT =
      "-XX:Tier4InvocationThreshold=5000 -XX:Tier4MinInvocationThreshold=600"
          + " -XX:Tier4CompileThreshold=15000 -XX:Tier4BackEdgeThreshold=40000 ";

  private LocalRuns() {}

  static Path output(String name) {
    return TARGET.resolve("out").resolve(name);
  }

  /** Runs with these arguments, and then the named output folder. */
  static Command start(String jvmOptions, String output, Object... arguments) throws IOException {
    return start(JAR, Map.of("HADOOP_OPTS", jvmOptions), output, arguments);
  }

  static Command start(
      Path jar, Map<String, String> environment, String output, Object... arguments)
      throws IOException {
    FileUtil.fullyDelete(output(output).toFile());
    Map<String, String> all = new HashMap<>(environment);
    all.put(
        "HADOOP_OPTS",
        USUAL_JIT
            + System.getenv().getOrDefault("HADOOP_OPTS", "")
            + " "
            + environment.getOrDefault("HADOOP_OPTS", ""));
    return new Command(
        TARGET,
        all,
        TARGET.resolve("../../example-jobs/run"),
        "--jar",
        jar,
        Arrays.asList(arguments),
        output(output));
  }

  /** Keeps the scratch files that stock Hadoop leaves under {@code target}. */
  static List<String> stockScratch() {
    return List.of(
        "-Dhadoop.tmp.dir=" + TARGET + "/scratch",
        "-Dmapreduce.jobtracker.staging.root.dir=" + TARGET + "/scratch");
  }

  static void checkAgree(String one, String other) throws IOException {
    Race.checkAgree(TextFiles.parts(output(one)), TextFiles.parts(output(other)));
  }
}
