package dev.annoop.harness;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A mini-cluster in a JVM of its own, so that it can have any Hadoop version, or Kerberos. */
public final class ClusterProcess implements AutoCloseable {
  private static final Pattern READY = Pattern.compile("ready (\\S+) (\\S+) (\\S+)\n");

  /** How the cluster is set up. */
  public enum Kind {
    PLAIN,
    /** With Hadoop's native library, and a second HDFS for the data. */
    KERBEROS,
    /** Three NodeManagers. One stops as soon as it holds a finished map task's output. */
    LOSING_A_NODE
  }

  /** The root of the cluster's file system for data. */
  public final String data;

  private final Path home;
  private final Path log;
  private final List<String> jvmOptions = new ArrayList<>();
  private final Map<String, String> login;
  private final Process server;

  /** Takes jars that all of the cluster is to have beside Hadoop's. */
  public ClusterProcess(Path scratch, String hadoop, Kind kind, List<String> moreJars)
      throws IOException, InterruptedException {
    home = Files.createDirectory(scratch.resolve("cluster"));
    log = scratch.resolve("cluster.log");
    List<String> jars = new ArrayList<>(Project.testBed("cluster", hadoop, scratch));
    String natives =
        jars.stream().filter(jar -> jar.contains("hadoop-apache")).findFirst().orElseThrow();
    jars.remove(natives);
    jars.addAll(moreJars);
    jars.add(Path.of("target/test-classes").toAbsolutePath().toString());
    // For the Guice of Hadoop 3.3.
    jvmOptions.add("--add-opens=java.base/java.lang=ALL-UNNAMED");
    login = kind == Kind.KERBEROS ? Kerberos.login(home) : Map.of();
    if (kind == Kind.KERBEROS) {
      jvmOptions.add("-Djava.library.path=" + unpackLibrary(natives));
      jvmOptions.add(Kerberos.jvmOption(home));
    }

    List<String> command = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java"));
    command.addAll(jvmOptions);
    Collections.addAll(
        command,
        "-cp",
        String.join(File.pathSeparator, jars),
        ClusterServer.class.getName(),
        home.toString(),
        kind.name(),
        MiniCluster.QUICK_JVM + " " + String.join(" ", jvmOptions));
    server =
        new ProcessBuilder(command)
            .directory(scratch.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    Matcher ready = READY.matcher("");
    while (!ready.reset(Files.readString(log)).find()) {
      if (server.waitFor(200, TimeUnit.MILLISECONDS)) {
        throw new IOException(Files.readString(log));
      }
    }
    data = ready.group(1);
    if (!ready.group(2).equals(hadoop) || !ready.group(3).equals("" + (kind == Kind.KERBEROS))) {
      close();
      throw new IOException("Another cluster than was asked for: " + ready.group());
    }
  }

  private Path unpackLibrary(String jar) throws IOException {
    Path folder = Files.createDirectory(home.resolve("native"));
    try (FileSystem zip = FileSystems.newFileSystem(Path.of(jar))) {
      Files.copy(
          zip.getPath("nativelib", "Linux-" + System.getProperty("os.arch"), "libhadoop.so"),
          folder.resolve("libhadoop.so"));
    }
    return folder;
  }

  /** Starts {@code hadoop jar} as a client that has logged in. */
  public Command hadoopJar(Path folder, Object... arguments) throws IOException {
    return MiniCluster.hadoopJar(home, jvmOptions, login, folder, arguments);
  }

  public Command hadoopJarWithoutLogin(Path folder, Object... arguments) throws IOException {
    return MiniCluster.hadoopJar(home, jvmOptions, Map.of(), folder, arguments);
  }

  public boolean hasLostANode() throws IOException {
    return Files.readString(log).contains("stopped a node");
  }

  @Override
  public void close() {
    server.descendants().forEach(ProcessHandle::destroyForcibly);
    server.destroyForcibly().onExit().join();
  }
}
