package dev.annoop.harness;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** This checkout, as the tests of the packaged jar see it. */
public final class Project {
  public static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
  public static final Path JOB_JAR = ROOT.resolve("example-jobs/target/annoop-example-jobs.jar");
  public static final Path FORMATS_JAR = ROOT.resolve("formats/examples/target/app.jar");
  public static final String VERSION = System.getProperty("annoop.version");

  private Project() {}

  /** Starts a jar on the local runner, through the script that users have. */
  public static Command run(
      Path jar, Path folder, Map<String, String> environment, Object... arguments)
      throws IOException {
    Map<String, String> all = withMaven(environment);
    // These runs are too short to repay the optimising compiler.
    all.merge("HADOOP_OPTS", "-XX:TieredStopAtLevel=1", (own, quick) -> quick + " " + own);
    return new Command(
        folder, all, ROOT.resolve("example-jobs/run"), "--jar", jar, Arrays.asList(arguments));
  }

  /** Adds the Maven of this build to the path, for the script to fetch Hadoop with. */
  public static Map<String, String> withMaven(Map<String, String> environment) {
    Map<String, String> all = new HashMap<>(environment);
    // The benchmarks run outside Maven.
    if (System.getProperty("maven.home") != null) {
      all.put(
          "PATH",
          Path.of(System.getProperty("maven.home"), "bin")
              + File.pathSeparator
              + System.getenv("PATH"));
    }
    return all;
  }

  /** The jars that a POM below {@code src/test} resolves. */
  public static List<String> testBed(String name, String hadoop, Path scratch)
      throws IOException, InterruptedException {
    Path list = scratch.resolve(name + ".classpath");
    new Command(
            scratch,
            withMaven(Map.of()),
            "sh",
            "-c",
            "mvn \"$@\"",
            "mvn",
            "-B",
            "-q",
            "-f",
            ROOT.resolve("integration-tests/src/test/" + name + "/pom.xml"),
            "-Dbed.hadoop=" + hadoop,
            "-Dmdep.outputFile=" + list,
            "dependency:build-classpath")
        .await()
        .succeeded();
    return List.of(Files.readString(list).split(File.pathSeparator, -1));
  }

  public static Path module(String name) {
    return ROOT.resolve(name + "/target/annoop-" + name + "-" + VERSION + ".jar");
  }

  /** A jar among the tests' dependencies. */
  public static Path dependency(String nameRegex) {
    return MiniCluster.classPath()
        .filter(path -> path.getFileName().toString().matches(nameRegex))
        .findFirst()
        .orElseThrow();
  }

  /** The example jar, with the tests' own jobs added. They run by class name. */
  public static Path jarWithTestJobs(Path folder) throws IOException {
    return jarWithTestJobs(JOB_JAR, folder);
  }

  public static Path jarWithTestJobs(Path examples, Path folder) throws IOException {
    return jarWithTestJobs(examples, folder, "testjobs");
  }

  /** With the classes of one of the tests' packages. */
  public static Path jarWithTestJobs(Path examples, Path folder, String name) throws IOException {
    Path jar = Files.copy(examples, folder.resolve("test-jobs.jar"));
    try (java.nio.file.FileSystem zip = FileSystems.newFileSystem(jar);
        Stream<Path> classes = Files.list(Path.of("target/test-classes/dev/annoop/" + name))) {
      Path target = Files.createDirectories(zip.getPath("dev/annoop/" + name));
      for (Path file : classes.toList()) {
        Files.copy(file, target.resolve(file.getFileName().toString()));
      }
      // The tests' stores extend this class of another module.
      try (InputStream store = RemoteDisk.class.getResourceAsStream("RemoteDisk.class")) {
        Files.copy(
            store,
            Files.createDirectories(zip.getPath("dev/annoop/harness")).resolve("RemoteDisk.class"));
      }
    }
    return jar;
  }

  /** The JDK of this major version, if it is installed beside the one in use. */
  public static Optional<Path> jdk(int major) throws IOException {
    Path home = Path.of(System.getProperty("java.home"));
    try (Stream<Path> homes = Files.list(home.getParent())) {
      for (Path candidate : Stream.concat(Stream.of(home), homes).toList()) {
        Path release = candidate.resolve("release");
        if (Files.exists(candidate.resolve("bin/javac"))
            && Files.exists(release)
            && Files.readString(release).matches("(?s).*JAVA_VERSION=\"" + major + "[.\"].*")) {
          return Optional.of(candidate);
        }
      }
    }
    return Optional.empty();
  }

  /** The fenced blocks of one language in a page of the docs. */
  public static List<String> blocks(String page, String language) throws IOException {
    return Pattern.compile("(?ms)^```" + language + "\n(.*?)^```")
        .matcher(Files.readString(ROOT.resolve(page)))
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  /** Skips a test on any but the usual Hadoop, client and JDK, unless the build has -Pci. */
  public static void assumeInMatrix(String hadoop, String client, int jdk) {
    assumeTrue(
        Boolean.getBoolean("versions")
            || (hadoop.equals("3.5.0") && client.equals("plain") && jdk == 17),
        "Needs -Pci");
  }
}
