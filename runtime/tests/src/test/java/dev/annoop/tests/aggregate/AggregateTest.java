package dev.annoop.tests.aggregate;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.annoop.InputRows;
import dev.annoop.MapReduceJob;
import dev.annoop.OutputRows;
import dev.annoop.PartitionBy;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.SideOutput;
import dev.annoop.Step;
import dev.annoop.TotalOrder;
import dev.annoop.Workflow;
import dev.annoop.aggregate.Aggregate;
import dev.annoop.aggregate.Count;
import dev.annoop.aggregate.CountDistinct;
import dev.annoop.aggregate.Max;
import dev.annoop.aggregate.Sum;
import dev.annoop.harness.RowJobs;
import dev.annoop.runtime.Flow;
import dev.annoop.runtime.JobException;
import dev.annoop.runtime.Output;
import dev.annoop.runtime.Records;
import dev.annoop.runtime.driver.JobDriver;
import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.testing.JobTester;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.partition.HashPartitioner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Aggregates and orders by field, with the other features of a job. */
class AggregateTest {

  @Row
  record Sale(String country, int day, long user, long amount) {}

  @Row
  record Daily(
      String country,
      int day,
      @Count long sales,
      @Sum long amount,
      @CountDistinct("user") long buyers) {}

  @Row
  record Whole(@Count long sales, @Sum Long amount, @Max Integer day, @CountDistinct long user) {}

  private static final List<Sale> SALES =
      new Random(1)
          .ints(20_000, 0, 1_000_000)
          .mapToObj(n -> new Sale("c" + n % 7, n % 31, n % 997, n))
          .toList();

  private static final Comparator<Daily> BY_AMOUNT = Comparator.comparing(Daily::amount).reversed();

  private static List<Daily> daily(List<Sale> sales) {
    return sales.stream()
        .collect(groupingBy(sale -> sale.country() + " " + sale.day()))
        .values()
        .stream()
        .map(
            all ->
                new Daily(
                    all.get(0).country(),
                    all.get(0).day(),
                    all.size(),
                    all.stream().mapToLong(Sale::amount).sum(),
                    all.stream().map(Sale::user).distinct().count()))
        .sorted(BY_AMOUNT)
        .toList();
  }

  private static JobTester withSales(JobDriver driver) {
    return JobTester.of(driver)
        .rows("a.csv", SALES.subList(0, 9000))
        .rows("b.csv", SALES.subList(9000, SALES.size()));
  }

  @InputRows(RowFormat.CSV)
  @OutputRows(RowFormat.CSV)
  abstract static class Sales extends Mapper<NullWritable, Sale, NullWritable, Sale> {}

  @Aggregate(Whole.class)
  @MapReduceJob
  static class WholeMapper extends Sales {}

  @Test
  void noGroupFieldsGiveOneRowEvenForNoInput() {
    assertThat(JobTester.of(new WholeDriver().withReducers(3)).run().rows(Whole.class))
        .containsExactly(new Whole(0, null, null, 0));
    assertThat(withSales(new WholeDriver().withReducers(3)).run().rows(Whole.class))
        .containsExactly(
            new Whole(SALES.size(), SALES.stream().mapToLong(Sale::amount).sum(), 30, 997));
    assertThat(JobTester.of(new RankedDriver()).run().rows(Daily.class)).isEmpty();
  }

  @Test
  void onlyASumThatEndsTooLargeFails() {
    Sale large = new Sale("a", 1, 1, Long.MAX_VALUE);
    assertThat(
            JobTester.of(new WholeDriver())
                .rows("a.csv", List.of(large, large, new Sale("a", 1, 1, -Long.MAX_VALUE)))
                .run()
                .rows(Whole.class))
        .containsExactly(new Whole(3, Long.MAX_VALUE, 1, 1));
    assertThatThrownBy(
            () -> JobTester.of(new RankedDriver()).rows("a.csv", List.of(large, large)).run())
        .hasMessageContainingAll("'a, 1'", "amount", "18446744073709551614");
  }

  @Aggregate(Daily.class)
  @TotalOrder(by = "amount desc")
  @MapReduceJob
  static class RankedMapper extends Sales {
    @SideOutput Output<String> notes;

    @Override
    protected void cleanup(Context context) throws IOException, InterruptedException {
      notes.write("done");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void aResultIsSortedInOnePassOrTwo(int reducers) {
    JobTester.Run run =
        withSales(
                new RankedDriver()
                    .withReducers(reducers)
                    .withWhere("day < 30")
                    .withSkipBadRecords(1))
            .file("c.csv", "country,day,user,amount\na,b,c,d\n")
            .run();
    List<Daily> expected = daily(SALES.stream().filter(sale -> sale.day() < 30).toList());

    assertThat(run.rows(Daily.class)).isEqualTo(expected);
    assertThat(run.parts()).hasSize(reducers);
    assertThat(run.files()).contains("_notes/part-m-00000");
    assertThat(run.sideLines("notes")).hasSize(3);
    assertThat(run.sideLines("skipped")).anyMatch(line -> line.contains("c.csv"));
    assertThat(run.result().recordsWritten()).isEqualTo(expected.size());
    assertThat(run.result().skippedRecords()).isEqualTo(1);
  }

  @Aggregate(Daily.class)
  @TotalOrder(by = "amount desc", limit = 5)
  @MapReduceJob
  static class BestMapper extends Sales {}

  @Test
  void noReducerPassesOnMoreThanTheLimit() {
    JobTester.Run run = withSales(new BestDriver().withReducers(3)).run();
    assertThat(run.rows(Daily.class)).isEqualTo(daily(SALES).subList(0, 5));
    assertThat(run.parts()).hasSize(1);
    assertThat(run.counter(TaskCounter.REDUCE_OUTPUT_RECORDS)).isEqualTo(3 * 5 + 5);
  }

  /** The larger limits do not fit the buffer. Equal rows keep the order of the input. */
  @ParameterizedTest
  @ValueSource(ints = {1, 10, 8000, 50_000})
  void noMapperPassesOnMoreThanTheLimit(int limit) {
    JobTester.Run run =
        withSales(
                RowJobs.driver(
                    JobSpec.named("top")
                        .mapper(Mapper.class, NullWritable.class, Sale.class)
                        .inputRows(RowFormat.CSV, Sale.class)
                        .outputRows(RowFormat.CSV, Sale.class)
                        .totalOrder("country desc", "day")
                        .limit(limit)))
            .options("--reducers=2", "-Dmapreduce.task.io.sort.mb=1")
            .run();
    List<Sale> inTaskOrder =
        Stream.concat(SALES.stream().skip(9000), SALES.stream().limit(9000)).toList();
    Comparator<Sale> order =
        Comparator.comparing(Sale::country).reversed().thenComparing(Sale::day);

    assertThat(run.rows(Sale.class))
        .isIn(
            SALES.stream().sorted(order).limit(limit).toList(),
            inTaskOrder.stream().sorted(order).limit(limit).toList());
    assertThat(run.parts()).hasSize(1);
    assertThat(run.counter(TaskCounter.MAP_OUTPUT_RECORDS))
        .isEqualTo(Math.min(limit, 9000) + Math.min(limit, 11_000));
  }

  @TotalOrder(by = {"country", "amount desc"})
  @MapReduceJob
  static class OrderedMapper extends Sales {}

  @Test
  void rowsAreSortedAcrossParts() {
    JobTester.Run run = withSales(new OrderedDriver().withReducers(3)).run();
    assertThat(run.rows(Sale.class))
        .isEqualTo(
            SALES.stream()
                .sorted(
                    Comparator.comparing(Sale::country)
                        .thenComparing(Sale::amount, Comparator.reverseOrder()))
                .toList());
    assertThat(run.parts())
        .allSatisfy(part -> assertThat(part.lines().count()).isBetween(5000L, 8000L));
  }

  @InputRows(RowFormat.CSV)
  @OutputRows(RowFormat.CSV)
  @TotalOrder(by = "amount desc")
  @MapReduceJob(
      combiner = Own.Keep.class,
      reducer = Own.Add.class,
      partitioner = HashPartitioner.class)
  static class Own {
    private Own() {}

    static class Key extends Mapper<NullWritable, Sale, String, Sale> {
      @Override
      protected void map(NullWritable none, Sale sale, Context context)
          throws IOException, InterruptedException {
        context.write(sale.country() + sale.day(), sale);
      }
    }

    static class Keep extends Reducer<String, Sale, String, Sale> {}

    static class Add extends Reducer<String, Sale, NullWritable, Daily> {
      @Override
      protected void reduce(String key, Iterable<Sale> sales, Context context)
          throws IOException, InterruptedException {
        context.write(
            NullWritable.get(),
            daily(StreamSupport.stream(sales.spliterator(), false).toList()).get(0));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aReducersRowsAreSorted(int reducers) {
    assertThat(withSales(new OwnDriver().withReducers(reducers)).run().rows(Daily.class))
        .isEqualTo(daily(SALES));
  }

  @InputRows(RowFormat.JSON)
  static class WebMapper extends Mapper<NullWritable, Sale, NullWritable, Sale> {}

  static class ShopMapper extends Sales {}

  @Aggregate(Daily.class)
  @PartitionBy("country")
  @MapReduceJob(mappers = {WebMapper.class, ShopMapper.class})
  static class Both {}

  @Test
  void severalMappersFeedOneAggregateInPartitions() {
    JobTester.Run run =
        JobTester.of(new BothDriver())
            .input("web")
            .rows("a.json", SALES.subList(0, 50))
            .input("shop")
            .rows("a.csv", SALES.subList(50, 900))
            .run();
    assertThat(run.rows(Daily.class))
        .containsExactlyInAnyOrderElementsOf(daily(SALES.subList(0, 900)));
    assertThat(run.files()).hasSize(7);
  }

  @Row
  record Country(String country, @Max long amount) {}

  @Workflow
  static class Peaks {
    void run(Flow flow) {
      Records<NullWritable, Daily> days =
          flow.run(new RankedDriver().withReducers(2), flow.input());
      assertThat(days.count()).isEqualTo(7 * 31);
      flow.finish(new PeakDriver().withReducers(2), days);
    }

    @Step
    @Aggregate(Country.class)
    @TotalOrder(by = "country", limit = 1)
    @OutputRows(RowFormat.CSV)
    static class PeakMapper extends Mapper<NullWritable, Daily, NullWritable, Daily> {}
  }

  @Test
  void stepsOfTwoPassesKeepTheirSideOutputs() {
    JobTester.Run run = withSales(new PeaksDriver()).run();
    assertThat(run.rows(Country.class))
        .containsExactly(
            new Country(
                "c0",
                daily(SALES).stream()
                    .filter(day -> day.country().equals("c0"))
                    .findFirst()
                    .orElseThrow()
                    .amount()));
    assertThat(run.sideLines("notes")).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--reducers=0",
        "--append",
        "-Dmapreduce.job.combine.class=org.apache.hadoop.mapreduce.Reducer"
      })
  void whatCannotWorkIsRefused(String option) {
    assertThatThrownBy(() -> withSales(new RankedDriver()).options(option).run())
        .isInstanceOfSatisfying(JobException.class, e -> assertThat(e.isRefusal()).isTrue());
  }
}
