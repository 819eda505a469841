package dev.annoop.benchmarks;

import dev.annoop.harness.Command;
import dev.annoop.harness.MiniCluster;
import dev.annoop.runtime.internal.hadoop.Futures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Runs the benchmark jar against a mini-cluster that has room for two tasks at once. */
final class ClusterRuns implements AutoCloseable {
  private final MiniCluster cluster = new MiniCluster(1, 2, "");

  ClusterRuns() throws IOException {}

  void load(Path folder, String target) throws IOException {
    List<Futures.Work> writes = new ArrayList<>();
    for (Path file : Inputs.files(folder)) {
      writes.add(
          () -> cluster.write(target + "/" + folder.relativize(file), Files.readAllBytes(file)));
    }
    // Each write mostly waits.
    Futures.runAll(writes, 32);
  }

  /** The outputs must agree once {@code comparable} has been applied to their parts. */
  void race(
      String what,
      String input,
      List<?> stock,
      List<?> annoop,
      Function<List<String>, ?> comparable)
      throws IOException, InterruptedException {
    double[] seconds =
        Race.medians(() -> start(stock, input, "/stock"), () -> start(annoop, input, "/annoop"));
    Race.checkAgree(
        comparable.apply(cluster.parts("/stock")), comparable.apply(cluster.parts("/annoop")));
    Race.print(what, seconds[0], seconds[1]);
  }

  private Command start(List<?> driver, String input, String output) throws IOException {
    cluster.fs().delete(new org.apache.hadoop.fs.Path(output), true);
    return cluster.hadoopJar(LocalRuns.TARGET, LocalRuns.JAR, driver, input, output);
  }

  @Override
  public void close() {
    cluster.close();
  }
}
