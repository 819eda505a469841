package dev.annoop.harness;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.io.nativeio.NativeIO;
import org.apache.hadoop.util.VersionInfo;
import org.apache.hadoop.yarn.server.nodemanager.NodeManager;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.Container;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.ContainerState;

/** The JVM of a {@link ClusterProcess}. It ends with its parent at the latest. */
final class ClusterServer {
  private ClusterServer() {}

  /** Takes the cluster's folder, its kind, and the options of its containers' JVMs. */
  public static void main(String[] args) {
    try {
      serve(Path.of(args[0]), ClusterProcess.Kind.valueOf(args[1]), args[2]);
    } catch (Exception | Error e) {
      e.printStackTrace(System.out);
    }
    Runtime.getRuntime().halt(0);
  }

  private static void serve(Path home, ClusterProcess.Kind kind, String jvmOptions)
      throws Exception {
    Configuration conf = new Configuration();
    boolean secure = kind == ClusterProcess.Kind.KERBEROS;
    if (secure) {
      Kerberos.secure(conf, home);
    }
    Configuration forSecond = new Configuration(conf);
    int nodes = kind == ClusterProcess.Kind.LOSING_A_NODE ? 3 : 1;
    if (nodes > 1) {
      // By default, Hadoop waits minutes for a node that has gone.
      conf.setInt("yarn.nm.liveness-monitor.expiry-interval-ms", 10_000);
      conf.setInt("yarn.client.nodemanager-connect.max-wait-ms", 3000);
      conf.setInt("yarn.client.nodemanager-connect.retry-interval-ms", 1000);
      conf.setInt("mapreduce.reduce.shuffle.connect.timeout", 3000);
    }
    MiniCluster cluster = new MiniCluster(home, conf, 1, nodes, 3 / nodes, jvmOptions);
    FileSystem data = cluster.fs();
    openToAll(data, "/", "/staging", "/staging/history", "/staging/history/done_intermediate");
    if (secure) {
      // Hadoop brings a token for the default file system unasked, which would hide a missing one.
      data =
          new MiniDFSCluster.Builder(forSecond, home.resolve("second").toFile())
              .build()
              .getFileSystem();
      openToAll(data, "/");
    }
    System.out.printf(
        "ready %s %s %s%n", data.getUri(), VersionInfo.getVersion(), NativeIO.isAvailable());
    if (nodes > 1) {

      while (!stopNodeWithMapOutput(cluster, nodes)) {
        Thread.sleep(20);
      }
    }
    System.in.readAllBytes();
  }

  private static void openToAll(FileSystem fs, String... folders) throws IOException {
    for (String folder : folders) {
      FileSystem.mkdirs(fs, new org.apache.hadoop.fs.Path(folder), new FsPermission((short) 01777));
    }
  }

  /** Each node has room for one container, so a map task's node is not the application master's. */
  private static boolean stopNodeWithMapOutput(MiniCluster cluster, int nodes)
      throws InterruptedException {
    for (int i = 0; i < nodes; i++) {
      NodeManager node = cluster.yarn().getNodeManager(i);
      for (Container container : node.getNMContext().getContainers().values()) {
        if (container.getLaunchContext().getCommands().toString().contains("_m_")
            && !isSampling(cluster, container)) {
          while (container.getContainerState() != ContainerState.DONE) {
            Thread.sleep(20);
          }
          // The shuffle first, or it would still serve the output while the node winds down.
          node.getNMContext().getAuxServices().stop();
          System.out.println("stopped a node");
          node.stop();
          return true;
        }
      }
    }
    return false;
  }

  private static boolean isSampling(MiniCluster cluster, Container container) {
    return cluster
        .yarn()
        .getResourceManager()
        .getRMContext()
        .getRMApps()
        .get(container.getContainerId().getApplicationAttemptId().getApplicationId())
        .getName()
        .endsWith("(sampling)");
  }
}
