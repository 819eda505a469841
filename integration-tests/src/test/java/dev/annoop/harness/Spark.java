package dev.annoop.harness;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Spark SQL in a process for each list of statements, where an {@link Engine} would stay. */
public final class Spark {
  private final Path home;
  private final List<String> command;

  public Spark(Path home) throws IOException, InterruptedException {
    this(home, "spark");
  }

  /** Takes the folder below {@code src/test} that has its POM. */
  public Spark(Path home, String bed) throws IOException, InterruptedException {
    this.home = home;
    command = EngineProcess.compile(bed, "spark", home);
  }

  /** What the bed {@code spark-iceberg} calls the table in a folder. */
  public static String tableAt(Path folder) {
    return "disk" + folder.toAbsolutePath().toString().replaceAll("/([^/]+)", ".`$1`");
  }

  /** The rows that the statements print, each as {@code [a,b]}. */
  public List<String> run(List<String> statements) throws IOException, InterruptedException {
    return start(statements)
        .await()
        .succeeded()
        .out()
        .lines()
        .filter(line -> line.startsWith("["))
        .toList();
  }

  public Command start(List<String> statements) throws IOException {
    return new Command(home, EngineProcess.ENVIRONMENT, command, statements);
  }
}
