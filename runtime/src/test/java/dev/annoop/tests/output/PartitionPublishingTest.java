package dev.annoop.tests.output;

import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.RowFormat;
import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.tests.JobTest;
import dev.annoop.tests.Sale;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Replacing some partitions leaves the others alone, however it ends. */
class PartitionPublishingTest extends JobTest {
  private static final Map<String, String> OLD =
      Map.of(
          "day=1/part-m-00000.csv",
          "old\n",
          "day=2/part-m-00007.csv",
          "old\n",
          "day=3/part-m-00000.csv",
          "old\n");

  private final JobSpec spec =
      JobSpec.named("test")
          .mapper(Sales.class, NullWritable.class, Sale.class)
          .outputRows(RowFormat.CSV, Sale.class, "", false)
          .partitionBy("day");

  static class Sales extends Mapper<Object, Text, NullWritable, Sale> {
    @Override
    protected void map(Object offset, Text day, Context context)
        throws IOException, InterruptedException {
      if (day.toString().equals("fail")) {
        throw new IllegalStateException("as told");
      }
      context.write(NullWritable.get(), new Sale(day.toString(), "fresh"));
    }
  }

  private void earlierOutput() throws IOException {
    FileUtil.fullyDelete(dir.resolve("out").toFile());
    for (Map.Entry<String, String> file : OLD.entrySet()) {
      write("out/" + file.getKey(), file.getValue());
    }
    write("out/_SUCCESS", "");
  }

  private Map<String, String> visible() throws IOException {
    Map<String, String> files = new TreeMap<>();
    try (Stream<Path> all = Files.walk(dir.resolve("out"))) {
      for (Path file : all.filter(Files::isRegularFile).toList()) {
        String name = dir.resolve("out").relativize(file).toString();
        if (name.matches("day=./part.*")) {
          files.put(name, Files.readString(file));
        }
      }
    }
    return files;
  }

  @Test
  void aFailedTaskReplacesNothing() throws IOException {
    earlierOutput();
    write("in", "1\n2\nfail\n");
    run(spec, "--overwrite=partitions", "@/in", "@/out").failed("as told");
    assertThat(visible()).isEqualTo(OLD);
  }

  @Test
  @Tag("slow")
  void whereverPublishingBreaksThePartitionsAreAllOldOrAllNew() throws IOException {
    mayLeaveWork = true;
    write("in", "1\n2\n4\n");
    Map<String, String> fresh =
        Map.of(
            "day=1/part-m-00000.csv", "fresh\n",
            "day=2/part-m-00000.csv", "fresh\n",
            "day=3/part-m-00000.csv", "old\n",
            "day=4/part-m-00000.csv", "fresh\n");
    Set<Integer> exits = new HashSet<>();
    for (int step = 1; step == 1 || PublishingTest.Brittle.STEPS_LEFT.get() <= 0; step++) {
      earlierOutput();
      PublishingTest.Brittle.STEPS_LEFT.set(step);
      Run run =
          run(
              spec,
              "-Dfs.brittle.impl=" + PublishingTest.Brittle.class.getName(),
              "-Dfs.brittle.impl.disable.cache=true",
              "--overwrite=partitions",
              "@/in",
              "brittle:@/out");
      boolean published = run.exit() == 0 || run.err().contains("A new, complete output");
      assertThat(visible()).as(run.err()).isEqualTo(published ? fresh : OLD);
      assertThat(dir.resolve("out/_SUCCESS")).exists();
      exits.add(run.exit());
    }
    assertThat(exits).contains(0, 1);
  }
}
