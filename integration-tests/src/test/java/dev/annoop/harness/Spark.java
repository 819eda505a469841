package dev.annoop.harness;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Spark SQL in a process of its own, since its libraries are not Hadoop's. */
public final class Spark {
  private final Path home;
  private final String classPath;

  public Spark(Path home) throws IOException, InterruptedException {
    this.home = home;
    classPath = String.join(File.pathSeparator, Project.testBed("spark", "", home));
    new Command(
            home,
            Map.of(),
            System.getProperty("java.home") + "/bin/javac",
            "-proc:none",
            "-cp",
            classPath,
            "-d",
            home,
            Project.ROOT.resolve("integration-tests/src/test/spark/Sql.java"))
        .await()
        .succeeded();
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
    return new Command(
        home,
        Map.of("SPARK_LOCAL_IP", "127.0.0.1"),
        System.getProperty("java.home") + "/bin/java",
        Stream.of(
                "sun.nio.ch",
                "java.nio",
                "java.net",
                "java.lang",
                "java.lang.invoke",
                "java.util",
                "sun.util.calendar")
            .map(name -> "--add-opens=java.base/" + name + "=ALL-UNNAMED")
            .toList(),
        "-Duser.timezone=UTC",
        "-cp",
        home + File.pathSeparator + classPath,
        "Sql",
        statements);
  }
}
