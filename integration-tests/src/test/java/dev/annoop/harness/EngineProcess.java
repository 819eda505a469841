package dev.annoop.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileUtil;

/**
 * An engine in a process of its own, since its libraries are not Hadoop's. It ends with this
 * process, which closes its pipe. Its folder, with its log, is below {@code target/engines}.
 */
final class EngineProcess implements Answers.Runner {
  static final Map<String, String> ENVIRONMENT = Map.of("SPARK_LOCAL_IP", "127.0.0.1", "TZ", "UTC");

  private static final Path SOURCES = Project.ROOT.resolve("integration-tests/src/test");
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Path log;
  private final Writer statements;
  private final BufferedReader answers;

  private EngineProcess(Path home, List<String> command) throws IOException {
    log = home.resolve("log");
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().putAll(ENVIRONMENT);
    Process process = builder.directory(home.toFile()).redirectError(log.toFile()).start();
    statements = process.outputWriter(UTF_8);
    answers = process.inputReader(UTF_8);
  }

  /** Takes the folders below {@code src/test} that have its POM and its {@code Sql.java}. */
  static EngineProcess java(String bed, String source) throws IOException, InterruptedException {
    Path home = home(bed);
    List<String> command = new ArrayList<>(compile(bed, source, home));
    // The statements are too short to repay the optimising compiler.
    command.addAll(
        1, List.of("-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=256m", "-Xmx2g"));
    // The JVM's own warnings would come among the answers.
    command.addAll(1, List.of("-Xlog:disable", "-XX:+DisplayVMOutputToStderr"));
    return new EngineProcess(home, command);
  }

  static EngineProcess python() throws IOException {
    return new EngineProcess(
        home("pyarrow"),
        List.of(
            System.getProperty("python", "python3"),
            SOURCES.resolve("pyarrow/answers.py").toString()));
  }

  private static Path home(String name) throws IOException {
    Path all = Project.ROOT.resolve("integration-tests/target/engines");
    Path home = all.resolve(name + "-" + ProcessHandle.current().pid());
    FileUtil.fullyDelete(home.toFile());
    return Files.createDirectories(home);
  }

  /** Returns the command that runs it. */
  static List<String> compile(String bed, String source, Path home)
      throws IOException, InterruptedException {
    String bin = System.getProperty("java.home") + "/bin/";
    List<String> classPath =
        new ArrayList<>(List.of(home.toString(), SOURCES.resolve(source).toString()));
    classPath.addAll(Project.testBed(bed, "", home));
    List<String> onClassPath = List.of("-cp", String.join(File.pathSeparator, classPath));
    new Command(
            home,
            Map.of(),
            bin + "javac",
            "-proc:none",
            onClassPath,
            "-d",
            home,
            SOURCES.resolve(source + "/Sql.java"),
            sourcesOf(bed, source),
            Project.ROOT.resolve("runtime/tests/src/test/java/dev/annoop/harness/Answers.java"))
        .await()
        .succeeded();
    List<String> command =
        new ArrayList<>(List.of(bin + "java", "-Duser.timezone=UTC", "-Dfile.encoding=UTF-8"));
    Stream.of(
            "sun.nio.ch",
            "java.io",
            "java.nio",
            "java.net",
            "java.lang",
            "java.lang.invoke",
            "java.util",
            "java.util.concurrent",
            "java.util.concurrent.atomic",
            "sun.util.calendar")
        .forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
    if (bed.equals("spark-iceberg")) {
      command.addAll(
          List.of(
              "-Dspark.sql.extensions=org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
              "-Dspark.sql.catalogImplementation=in-memory",
              "-Dspark.sql.catalog.disk=org.apache.iceberg.spark.SparkCatalog",
              "-Dspark.sql.catalog.disk.type=hadoop",
              "-Dspark.sql.catalog.disk.warehouse=file:///.",
              "-Dspark.sql.catalog.disk.cache-enabled=false"));
    }
    command.addAll(onClassPath);
    command.add("Sql");
    return command;
  }

  /** What a bed adds to the classes of another. */
  private static List<Path> sourcesOf(String bed, String source) throws IOException {
    try (Stream<Path> files = Files.list(SOURCES.resolve(bed))) {
      return files
          .filter(file -> !bed.equals(source) && file.toString().endsWith(".java"))
          .toList();
    }
  }

  @Override
  public Object rows(String statement) throws IOException {
    String answer;
    try {
      statements.write(JSON.writeValueAsString(statement) + "\n");
      statements.flush();
      answer = answers.readLine();
    } catch (IOException brokenPipe) {
      answer = null;
    }
    if (answer == null) {
      String said = new String(Files.readAllBytes(log), UTF_8);
      throw new AssertionError(
          "The engine has ended. %s says:%n%s"
              .formatted(log, said.substring(Math.max(0, said.length() - 4000))));
    }
    Object rows = JSON.readValue(answer, Object.class);
    if (rows instanceof String failure) {
      throw new IOException(failure);
    }
    return rows;
  }
}
