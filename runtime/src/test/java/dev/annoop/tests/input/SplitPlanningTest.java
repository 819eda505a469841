package dev.annoop.tests.input;

import static dev.annoop.tests.input.PlannedInput.plan;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.annoop.runtime.internal.input.CombinedSplit;
import dev.annoop.runtime.internal.input.InputPlan;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.tests.JobTest;
import java.io.RandomAccessFile;
import java.util.Arrays;
import java.util.LongSummaryStatistics;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class SplitPlanningTest extends JobTest {
  private static final long MB = 1 << 20;

  private static Configuration cluster(int slots) {
    Configuration conf = new Configuration();
    conf.set("fs.sim.impl", SimulatedFileSystem.class.getName());
    conf.setInt(PlannedInput.SLOTS, slots);
    conf.setBoolean(PlannedInput.COMBINE, true);
    return conf;
  }

  private static double imbalance(InputPlan plan) {
    LongSummaryStatistics sizes =
        plan.splits().stream().mapToLong(CombinedSplit::getLength).summaryStatistics();
    assertThat(sizes.getSum()).isEqualTo(plan.bytes);
    return sizes.getMax() / sizes.getAverage();
  }

  /** The share of the bytes that have a copy whose host name starts like the split's first host. */
  private static double locality(InputPlan plan, int letters) {
    long near = 0;
    for (CombinedSplit split : plan.splits()) {
      String place = split.getLocations()[0].substring(0, letters);
      for (Piece piece : split.pieces()) {
        near +=
            Arrays.stream(SimulatedFileSystem.hosts(piece.path, piece.start))
                    .anyMatch(host -> host.startsWith(place))
                ? piece.length
                : 0;
      }
    }
    return near / (double) plan.bytes;
  }

  @Test
  void threeLargeFilesGiveSeveralBalancedSplits() throws Exception {
    for (int i = 0; i < 3; i++) {
      try (RandomAccessFile sparse = new RandomAccessFile(write("in/" + i, "").toFile(), "rw")) {
        sparse.setLength(1024 * MB);
      }
    }
    Configuration conf = new Configuration();
    conf.setBoolean(PlannedInput.COMBINE, true);
    InputPlan plan = plan(conf, dir + "/in");
    assertThat(plan.splits()).hasSizeBetween(12, 14);
    assertThat(imbalance(plan)).isLessThan(1.15);
  }

  @Test
  void splitsStayOnOneHostWhereHostsHoldEnough() throws Exception {
    InputPlan plan = plan(cluster(40), "sim:/20-500-1000000");
    assertThat(plan.splits()).hasSize(40);
    assertThat(imbalance(plan)).isLessThan(1.05);
    assertThat(locality(plan, 4)).isEqualTo(1);
  }

  @Test
  void splitsStayOnOneRackWhereOnlyRacksHoldEnough() throws Exception {
    InputPlan plan = plan(cluster(4), "sim:/10-100-1000000");
    assertThat(plan.splits()).hasSize(4);
    assertThat(imbalance(plan)).isLessThan(1.05);
    assertThat(locality(plan, 2)).isEqualTo(1);
  }

  @Test
  void largeFilesAreCutAtBlocksAmongSmallOnes() throws Exception {
    InputPlan plan = plan(cluster(40), "sim:/1-10-" + 1024 * MB, "sim:/10-1000-500000");
    assertThat(plan.pieces()).hasSize(80 + 10_000);
    assertThat(imbalance(plan)).isLessThan(1.4);
    assertThat(locality(plan, 4)).isEqualTo(1);
  }

  @Test
  void fileCountWeighsAsWellAsBytes() throws Exception {
    assertThat(plan(cluster(1), "sim:/100-1000-0").splits()).hasSize(7);
    assertThat(plan(cluster(100), "sim:/1-100-10").splits()).hasSize(1);
  }

  @Test
  void noSplitPassesTheUsersLimit() throws Exception {
    Configuration conf = cluster(1);
    conf.set(FileInputFormat.SPLIT_MAXSIZE, "10m");
    assertThat(plan(conf, "sim:/5-100-3000000").splits())
        .allMatch(split -> split.getLength() <= 10 * MB);
  }

  @Test
  @Tag("ci")
  void aMillionFilesFitOneGigabyte() throws Exception {
    assertThat(Runtime.getRuntime().maxMemory()).isLessThanOrEqualTo(1024 * MB);
    InputPlan plan = plan(cluster(40), "sim:/1000-1000-2000");
    assertThat(plan.splits().stream().mapToInt(split -> split.pieces().size()).sum())
        .isEqualTo(1_000_000);
    assertThat(plan.splits()).hasSizeBetween(60, 100);
  }

  @Test
  void uncombinedInputPastHadoopsLimitsIsRefused() {
    Configuration conf = cluster(1);
    conf.setBoolean(PlannedInput.COMBINE, false);
    conf.setInt(MRJobConfig.SPLIT_METAINFO_MAXSIZE, 10_000);
    assertThatThrownBy(() -> plan(conf, "sim:/1-1000-10"))
        .hasMessageContainingAll("1,000 map tasks", "metainfo.maxsize", "@CombineSmallFiles");
    run(
            job(Echo.class),
            "-Dfs.sim.impl=" + SimulatedFileSystem.class.getName(),
            "sim:/20-1000-10",
            "@/out")
        .refused("heap", "@CombineSmallFiles");
  }
}
