package dev.annoop.harness;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A catalog of Iceberg tables in a process of its own, on loopback. */
public final class CatalogServer implements AutoCloseable {
  public static final String TOKEN = "s3cr3t-of-the-catalog";

  private static final String JAVA = System.getProperty("java.home") + "/bin/java";

  public final String uri;

  /** The jars that a cluster would have for its clients. */
  public final List<String> clientJars;

  private final Command server;

  private CatalogServer(Command server, String uri, List<String> clientJars) {
    this.server = server;
    this.uri = uri;
    this.clientJars = clientJars;
  }

  /**
   * Starts a REST catalog.
   *
   * @param jars those that it needs to reach its warehouse
   * @param settings Hadoop's, as {@code key=value}
   */
  public static CatalogServer rest(
      Path scratch, String warehouse, List<String> jars, List<String> settings)
      throws IOException, InterruptedException {
    Path home = Files.createDirectories(scratch.resolve("rest"));
    String classPath =
        Stream.of(List.of(home.toString()), Project.testBed("rest-catalog", "", home), jars)
            .flatMap(List::stream)
            .collect(joining(File.pathSeparator));
    new Command(
            home,
            Map.of(),
            JAVA + "c",
            "-proc:none",
            "-cp",
            classPath,
            "-d",
            home,
            Project.ROOT.resolve("integration-tests/src/test/rest-catalog/Server.java"))
        .await()
        .succeeded();
    Command server =
        new Command(
            home,
            Map.of(),
            JAVA,
            "-XX:TieredStopAtLevel=1",
            "-cp",
            classPath,
            "org.apache.iceberg.rest.Server",
            warehouse,
            TOKEN,
            settings);
    Matcher ready = Pattern.compile("ready (\\d+)\\.").matcher("");
    server.awaitUntil(() -> ready.reset(server.errorSoFar()).find());
    return new CatalogServer(server, "http://127.0.0.1:" + ready.group(1), List.of());
  }

  /** Hive's own metastore, with Derby in its memory. */
  public static CatalogServer hive(Path scratch, String warehouse)
      throws IOException, InterruptedException {
    Path home = Files.createDirectories(scratch.resolve("metastore"));
    List<String> jars = Project.testBed("hive", "", home);
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Command server =
        new Command(
            home,
            Map.of(),
            JAVA,
            "-XX:TieredStopAtLevel=1",
            "--add-opens=java.base/java.net=ALL-UNNAMED",
            Stream.of(
                    "metastore.thrift.bind.host=127.0.0.1",
                    "metastore.warehouse.dir=" + warehouse,
                    "metastore.schema.verification=false",
                    "datanucleus.schema.autoCreateAll=true",
                    "javax.jdo.option.ConnectionURL=jdbc:derby:memory:metastore;create=true",
                    "metastore.metrics.enabled=false")
                .map(setting -> "-D" + setting)
                .toList(),
            "-cp",
            String.join(File.pathSeparator, jars),
            "org.apache.hadoop.hive.metastore.HiveMetaStore",
            "-p",
            port);
    server.awaitUntil(() -> listens(port));
    return new CatalogServer(
        server,
        "thrift://127.0.0.1:" + port,
        jars.stream()
            .filter(jar -> jar.matches(".*/(hive-|libthrift|libfb303|log4j-(api|core))[^/]*"))
            .toList());
  }

  private static boolean listens(int port) {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return socket.isConnected();
    } catch (IOException e) {
      return false;
    }
  }

  @Override
  public void close() throws IOException {
    try {
      server.kill();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
