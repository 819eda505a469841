package dev.annoop.benchmarks;

import static java.util.stream.Collectors.joining;

import dev.annoop.harness.Command;
import dev.annoop.harness.MiniCluster;
import dev.annoop.harness.Project;
import dev.annoop.harness.TextFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.fs.FileUtil;

/** Compiles 200 jobs with the processor, and without it but with their drivers already there. */
final class Compiling {
  private static final int JOBS = 200;
  private static final Path HOME = LocalRuns.output("compile");

  private Compiling() {}

  static void compare() throws IOException, InterruptedException {
    FileUtil.fullyDelete(HOME.toFile());
    Path examples = Project.ROOT.resolve("example-jobs/src/main/java/dev/annoop/examples");
    TextFiles.write(
        HOME.resolve("src/Words.java"), Files.readString(examples.resolve("Words.java")));
    for (int job = 0; job < JOBS; job++) {
      for (String role : List.of("Mapper", "Reducer")) {
        TextFiles.write(
            HOME.resolve("src/Job" + job + role + ".java"),
            Files.readString(examples.resolve("WordCount" + role + ".java"))
                .replace("WordCount", "Job" + job));
      }
    }
    String processorPath =
        MiniCluster.classPath()
            .map(Path::toString)
            .filter(path -> path.matches(".*(annoop-processor|annoop-annotations|javapoet)[^/]*"))
            .collect(joining(File.pathSeparator));
    double[] seconds =
        Race.medians(
            () -> javac("with", List.of("-processorpath", processorPath, "-s", fresh("generated"))),
            () -> javac("without", List.of("-proc:none", Inputs.files(HOME.resolve("generated")))));
    for (String side : List.of("with", "without")) {
      Race.checkAgree(
          (long) JOBS,
          Inputs.files(HOME.resolve(side)).stream()
              .filter(file -> file.toString().endsWith("Driver.class"))
              .count());
    }
    System.out.printf(
        Locale.ROOT,
        "%-52s %.2f s, or %.2f s with their drivers present: %+.2f s%n",
        "Compile 200 jobs",
        seconds[0],
        seconds[1],
        seconds[0] - seconds[1]);
  }

  private static Command javac(String output, List<?> options) throws IOException {
    String classPath =
        MiniCluster.classPath()
            .map(Path::toString)
            .filter(path -> path.endsWith(".jar"))
            .collect(joining(File.pathSeparator));
    return new Command(
        HOME,
        Map.of(),
        Path.of(System.getProperty("java.home"), "bin/javac"),
        "-cp",
        classPath,
        "-d",
        fresh(output),
        options,
        Inputs.files(HOME.resolve("src")));
  }

  private static Path fresh(String name) throws IOException {
    FileUtil.fullyDelete(HOME.resolve(name).toFile());
    return Files.createDirectories(HOME.resolve(name));
  }
}
