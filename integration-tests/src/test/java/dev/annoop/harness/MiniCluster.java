package dev.annoop.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.crypto.key.KeyProvider;
import org.apache.hadoop.crypto.key.KeyProviderFactory;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.server.namenode.EditLogFileOutputStream;
import org.apache.hadoop.mapreduce.v2.MiniMRYarnCluster;
import org.apache.hadoop.util.ShutdownHookManager;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;

/**
 * HDFS and YARN in this JVM, on loopback. Jobs are submitted as {@code hadoop jar} does it: from
 * another JVM that, like the containers, has only Hadoop on its class path.
 */
public final class MiniCluster implements AutoCloseable {
  private static final Pattern NOT_HADOOP =
      Pattern.compile(
          ".*(annoop-|picocli|parquet-|aircompressor|jts-core|duckdb|lombok|zstd-jni|lz4-java|javapoet|junit|assertj|mockito|byte-buddy|jmh-|hadoop-streaming|hadoop-mapreduce-examples|-sources)[^/]*");

  /** A test's JVM does little but start. */
  static final String QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

  /** The name of a key for encryption zones. */
  public static final String KEY = "key";

  /** A queue that may take two fifths of the cluster. */
  public static final String SMALL_QUEUE = "small";

  private static MiniCluster shared;

  private final Path home;
  private final List<String> clientOptions;
  private final MiniDFSCluster dfs;
  private final MiniMRYarnCluster yarn;

  /** The cluster of all tests in this JVM. */
  public static synchronized MiniCluster shared() throws IOException {
    if (shared == null) {
      shared = new MiniCluster(3, 4, QUICK_JVM);
      ShutdownHookManager.get().addShutdownHook(shared::close, 100);
    }
    return shared;
  }

  /** Starts a cluster that runs {@code tasks} tasks at once beside one application master. */
  public MiniCluster(int dataNodes, int tasks, String jvmOptions) throws IOException {
    this(
        Files.createTempDirectory("annoop-cluster"),
        new Configuration(),
        dataNodes,
        1,
        tasks + 1,
        jvmOptions);
  }

  MiniCluster(
      Path home,
      Configuration conf,
      int dataNodes,
      int nodeManagers,
      int containersEach,
      String jvmOptions)
      throws IOException {
    this.home = home;
    clientOptions = jvmOptions.isEmpty() ? List.of() : List.of(jvmOptions.split(" "));
    System.setProperty("test.build.data", home.toString());
    EditLogFileOutputStream.setShouldSkipFsyncForTesting(true);
    Path lib = Files.createDirectory(home.resolve("lib"));
    for (Path jar : classPath().toList()) {
      if (jar.toString().endsWith(".jar") && !NOT_HADOOP.matcher(jar.toString()).matches()) {
        Files.createSymbolicLink(lib.resolve(jar.getFileName()), jar);
      }
    }

    createKey(conf);
    conf.setInt("dfs.replication", Math.min(2, dataNodes));
    // By default, closing a file sleeps 400 ms if the DataNodes have not reported it yet.
    conf.setInt("dfs.client.block.write.locateFollowingBlock.initial.delay.ms", 2);
    conf.setInt("dfs.client.block.write.locateFollowingBlock.retries", 14);
    dfs =
        new MiniDFSCluster.Builder(conf, home.resolve("dfs").toFile())
            .numDataNodes(dataNodes)
            .build();
    configureYarn(conf, containersEach, jvmOptions);
    yarn = new MiniMRYarnCluster("annoop", nodeManagers);
    yarn.init(conf);
    yarn.start();
    writeClientFiles();
  }

  private void createKey(Configuration conf) throws IOException {
    URI store = URI.create("jceks://file" + home.resolve("keys.jks"));
    conf.set("hadoop.security.key.provider.path", store.toString());
    KeyProvider keys = KeyProviderFactory.get(store, conf);
    try {
      keys.createKey(KEY, KeyProvider.options(conf));
    } catch (NoSuchAlgorithmException e) {
      throw new IOException(e);
    }
    keys.flush();
  }

  /** The entries of this JVM's class path. */
  public static Stream<Path> classPath() {
    return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
        .map(entry -> Path.of(entry).toAbsolutePath());
  }

  private void configureYarn(Configuration conf, int containers, String jvmOptions) {
    conf.set("fs.defaultFS", dfs.getURI().toString());
    for (String service :
        List.of(
            "yarn.resourcemanager",
            "yarn.nodemanager",
            "yarn.timeline-service",
            "mapreduce.jobhistory")) {
      conf.set(service + ".hostname", "localhost");
      conf.set(service + ".bind-host", "127.0.0.1");
    }
    conf.setBoolean("yarn.minicluster.fixed.ports", false);
    conf.set("yarn.app.mapreduce.am.staging-dir", "/staging");
    conf.set("yarn.application.classpath", home + "/lib/*");
    conf.set("mapreduce.application.classpath", home + "/lib/*");
    conf.setInt("yarn.minicluster.yarn.nodemanager.resource.memory-mb", 512 * containers);
    conf.setInt("yarn.scheduler.minimum-allocation-mb", 512);
    conf.setInt("yarn.scheduler.maximum-allocation-mb", 512);
    conf.setFloat("yarn.scheduler.capacity.maximum-am-resource-percent", 0.6f);
    String root = "yarn.scheduler.capacity.root.";
    conf.set(root + "queues", "default," + SMALL_QUEUE);
    conf.setInt(root + "default.capacity", 99);
    conf.setInt(root + "default.user-limit-factor", 2);
    conf.setInt(root + SMALL_QUEUE + ".capacity", 1);
    conf.setInt(root + SMALL_QUEUE + ".maximum-capacity", 40);
    conf.setFloat(
        "yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage", 99.9f);
    conf.setInt("yarn.resourcemanager.nodemanagers.heartbeat-interval-ms", 100);
    conf.setInt("yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms", 100);
    conf.setInt("yarn.app.mapreduce.am.resource.mb", 512);
    conf.set("yarn.app.mapreduce.am.command-opts", "-Xmx400m " + jvmOptions);
    conf.set("yarn.app.mapreduce.am.env", "JAVA_HOME=" + System.getProperty("java.home"));
    for (String task : List.of("map", "reduce")) {
      conf.setInt("mapreduce." + task + ".memory.mb", 512);
      conf.set("mapreduce." + task + ".java.opts", "-Xmx400m " + jvmOptions);
      conf.set("mapreduce." + task + ".env", "JAVA_HOME=" + System.getProperty("java.home"));
      conf.setBoolean("mapreduce." + task + ".speculative", false);
    }
  }

  private void writeClientFiles() throws IOException {
    Configuration running = yarn.getConfig();
    Configuration site = new Configuration(false);
    for (Map.Entry<String, String> entry : running) {
      String[] sources = running.getPropertySources(entry.getKey());
      // yarn.is.minicluster would leak the client's class path into containers.
      if ((sources == null || !sources[0].endsWith("-default.xml"))
          && !entry.getKey().equals("yarn.is.minicluster")) {
        site.set(entry.getKey(), entry.getValue());
      }
    }
    Path folder = Files.createDirectory(home.resolve("conf"));
    for (String name : List.of("core", "hdfs", "yarn", "mapred")) {
      try (OutputStream out = Files.newOutputStream(folder.resolve(name + "-site.xml"))) {
        site.writeXml(out);
      }
    }
    Files.writeString(
        folder.resolve("log4j.properties"),
        "log4j.rootLogger=WARN,none\nlog4j.appender.none=org.apache.log4j.varia.NullAppender\n");
  }

  /** Starts {@code hadoop jar} with these arguments. */
  public Command hadoopJar(Path folder, Object... arguments) throws IOException {
    return hadoopJar(home, clientOptions, Map.of(), folder, arguments);
  }

  /** The same as another user of HDFS. */
  public Command hadoopJarAs(String user, Path folder, Object... arguments) throws IOException {
    return hadoopJar(home, clientOptions, Map.of("HADOOP_USER_NAME", user), folder, arguments);
  }

  static Command hadoopJar(
      Path home,
      List<String> jvmOptions,
      Map<String, String> environment,
      Path folder,
      Object[] arguments)
      throws IOException {
    return new Command(
        folder,
        environment,
        Path.of(System.getProperty("java.home"), "bin/java"),
        jvmOptions,
        "-Djava.io.tmpdir=" + home,
        "-cp",
        home + "/conf" + File.pathSeparator + home + "/lib/*",
        "org.apache.hadoop.util.RunJar",
        Arrays.asList(arguments));
  }

  MiniMRYarnCluster yarn() {
    return yarn;
  }

  public MiniDFSCluster dfs() {
    return dfs;
  }

  public FileSystem fs() throws IOException {
    return dfs.getFileSystem();
  }

  public void write(String path, byte[] bytes) throws IOException {
    try (OutputStream out = fs().create(new org.apache.hadoop.fs.Path(path))) {
      out.write(bytes);
    }
  }

  public void write(String path, String text) throws IOException {
    write(path, text.getBytes(UTF_8));
  }

  public void upload(Path local, String path) throws IOException {
    fs().copyFromLocalFile(
            new org.apache.hadoop.fs.Path(local.toUri()), new org.apache.hadoop.fs.Path(path));
  }

  public void download(String path, Path local) throws IOException {
    fs().copyToLocalFile(
            new org.apache.hadoop.fs.Path(path), new org.apache.hadoop.fs.Path(local.toUri()));
  }

  /** The names in a folder, in order. */
  public List<String> list(String folder) throws IOException {
    return Arrays.stream(fs().listStatus(new org.apache.hadoop.fs.Path(folder)))
        .map(file -> file.getPath().getName())
        .sorted()
        .toList();
  }

  /** The text of a folder's part files, in name order. */
  public List<String> parts(String folder) throws IOException {
    List<String> parts = new ArrayList<>();
    for (String name : list(folder)) {
      if (name.startsWith("part-")) {
        try (InputStream in = fs().open(new org.apache.hadoop.fs.Path(folder, name))) {
          parts.add(new String(in.readAllBytes(), UTF_8));
        }
      }
    }
    return parts;
  }

  /** How many have been submitted. */
  public int applications() {
    return yarn.getResourceManager().getRMContext().getRMApps().size();
  }

  /** Waits until every application has ended and given back its containers. */
  public void awaitIdle() throws InterruptedException {
    for (int waited = 0; !isIdle(); waited++) {
      if (waited == 3000) {
        throw new AssertionError("An application is still running");
      }
      Thread.sleep(100);
    }
  }

  private boolean isIdle() {
    ResourceManager manager = yarn.getResourceManager();
    // An application counts as completed while its master still holds a container.
    return manager.getRMContext().getRMApps().values().stream()
            .allMatch(app -> app.isAppInCompletedStates())
        && manager.getResourceScheduler().getRootQueueMetrics().getAllocatedContainers() == 0;
  }

  @Override
  public void close() {
    yarn.stop();
    dfs.shutdown();
    FileUtil.fullyDelete(home.toFile(), true);
  }
}
