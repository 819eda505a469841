package dev.annoop.harness;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** S3Proxy on loopback, with one bucket in its memory, and the jars that reach it. */
public final class S3Server implements AutoCloseable {
  private static final Pattern REQUEST =
      Pattern.compile("request: Request[(\\[](\\w+) \\S*?/bucket([^)\\]\\s]*)");

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Path log;
  private final int port;
  private final String connector;
  private final Process server;

  public S3Server(Path home, String hadoop) throws IOException, InterruptedException {

    log = home.resolve("s3.log");
    List<String> jars = new ArrayList<>(Project.testBed("s3", hadoop, home));
    String proxy = jars.stream().filter(jar -> jar.contains("s3proxy")).findFirst().orElseThrow();
    jars.remove(proxy);
    connector = String.join(File.pathSeparator, jars);
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Path settings =
        Files.writeString(
            home.resolve("s3proxy.properties"),
            """
            s3proxy.endpoint=http://127.0.0.1:%d
            s3proxy.authorization=none
            s3proxy.ignore-unknown-headers=true
            jclouds.provider=transient
            jclouds.identity=test
            jclouds.credential=test
            """
                .formatted(port));
    server =
        new ProcessBuilder(
                System.getProperty("java.home") + "/bin/java",
                "-DLOG_LEVEL=debug",
                "-jar",
                proxy,
                "--properties",
                settings.toString())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    while (!Files.readString(log).contains("Started @")
        && !Files.readString(log).contains("Started Server")) {
      if (server.waitFor(100, TimeUnit.MILLISECONDS)) {
        throw new IOException(Files.readString(log));
      }
    }
    write("", "");
  }

  public void write(String key, String text) throws IOException, InterruptedException {
    HttpResponse<String> response =
        client.send(
            HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/bucket" + key))
                .PUT(HttpRequest.BodyPublishers.ofString(text))
                .build(),
            HttpResponse.BodyHandlers.ofString());
    if (response.statusCode() != 200) {
      throw new IOException(response.body());
    }
  }

  /** The keys of the uploads that were begun, and neither completed nor aborted. */
  public List<String> pendingUploads() {
    return keysIn("?uploads");
  }

  /** Those of the objects, leaving out the markers of folders. */
  public List<String> keys() {
    return keysIn("").stream().filter(key -> !key.endsWith("/")).toList();
  }

  private List<String> keysIn(String query) {
    HttpResponse<String> response =
        client
            .sendAsync(
                HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/bucket" + query))
                    .build(),
                HttpResponse.BodyHandlers.ofString())
            .join();
    if (response.statusCode() != 200) {
      throw new IllegalStateException(response.body());
    }
    return Pattern.compile("<Key>(.*?)</Key>")
        .matcher(response.body())
        .results()
        .map(key -> key.group(1))
        .toList();
  }

  /** The jars of Hadoop's S3 connector. */
  public String classPath() {
    return connector;
  }

  /** The options with which {@code s3a://bucket} leads here, and nowhere else. */
  public List<String> options() {
    return Stream.of(
            "endpoint=http://127.0.0.1:" + port,
            "endpoint.region=us-east-1",
            "path.style.access=true",
            "access.key=test",
            "secret.key=test",
            "aws.credentials.provider=org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider")
        .map(setting -> "-Dfs.s3a." + setting)
        .toList();
  }

  /** Each request but for uploads, as its method and its path in the bucket. */
  public List<String> requests() throws IOException {
    return REQUEST
        .matcher(Files.readString(log))
        .results()
        .map(found -> found.group(1) + " " + found.group(2))
        .filter(request -> !request.startsWith("PUT"))
        .toList();
  }

  @Override
  public void close() {
    server.destroyForcibly();
  }
}
