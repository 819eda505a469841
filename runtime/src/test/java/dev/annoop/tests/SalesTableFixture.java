package dev.annoop.tests;

import dev.annoop.RowFormat;
import dev.annoop.runtime.JobException;
import dev.annoop.runtime.JobResult;
import dev.annoop.runtime.driver.JobSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.stream.Stream;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;

/**
 * The base of the tests of a table that is kept: lines such as {@code 1 tea} become a day's sales.
 */
public abstract class SalesTableFixture extends JobTest {
  /** Shared through the JVM's properties, which no class loader copies. */
  private static final String GATE = "table-test-gate";

  public static class Sales extends Mapper<Object, Text, NullWritable, Sale> {
    @Override
    protected void map(Object offset, Text line, Context context)
        throws IOException, InterruptedException {
      String[] words = line.toString().split(" ", -1);
      if (words[0].equals("fail")) {
        throw new IllegalStateException("as told");
      }
      if (context.getConfiguration().getBoolean("held", false)) {
        Phaser gate = (Phaser) System.getProperties().get(GATE);
        gate.arriveAndAwaitAdvance();
        gate.arriveAndAwaitAdvance();
      }
      context.write(NullWritable.get(), new Sale(words[0], words[1]));
    }
  }

  public static JobSpec unpartitioned(RowFormat format) {
    return JobSpec.named("test")
        .mapper(Sales.class, NullWritable.class, Sale.class)
        .combineSmallFiles()
        .outputRows(format, Sale.class);
  }

  public static JobSpec sales() {
    return unpartitioned(RowFormat.CSV).partitionBy("day");
  }

  public Run ingest(String... options) {
    return run(
        sales(),
        Stream.concat(Stream.of(options), Stream.of("--only-new", "@/in", "@/out"))
            .toArray(String[]::new));
  }

  /** The table's rows as they were landed, in order. */
  public List<String> rows() throws IOException {
    List<String> rows = new ArrayList<>();
    try (Stream<Path> all = Files.walk(dir.resolve("out"))) {
      for (Path file : all.toList()) {
        String name = dir.resolve("out").relativize(file).toString();
        if (name.matches("day=\\w+/part-.*")) {
          Files.readAllLines(file).stream()
              .skip(1)
              .forEach(item -> rows.add(name.substring(4, name.indexOf('/')) + " " + item));
        }
      }
    }
    return rows.stream().sorted().toList();
  }

  public interface Meanwhile {
    void run() throws Exception;
  }

  /**
   * Runs a job of one line, which waits in its mapper while other things happen. Returns its
   * failure, or "".
   */
  public String around(Meanwhile meanwhile, String... arguments) throws Exception {
    Phaser gate = new Phaser(2);
    System.getProperties().put(GATE, gate);
    CompletableFuture<String> held =
        CompletableFuture.supplyAsync(
            () -> {
              try {
                driver(sales())
                    .execute(
                        args(
                            Stream.concat(Stream.of("-Dheld=true"), Stream.of(arguments))
                                .toArray(String[]::new)));
                return "";
              } catch (JobException e) {
                return e.getMessage();
              } finally {
                gate.forceTermination();
              }
            });
    try {
      gate.arriveAndAwaitAdvance();
      meanwhile.run();
    } finally {
      gate.forceTermination();
      System.getProperties().remove(GATE);
    }
    return held.get();
  }

  public JobResult execute(String... arguments) {
    return driver(sales()).execute(args(arguments));
  }
}
