package dev.annoop.testjobs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.annoop.CacheFile;
import dev.annoop.InputRows;
import dev.annoop.MapReduceJob;
import dev.annoop.OutputRows;
import dev.annoop.Param;
import dev.annoop.PartitionBy;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.SortValues;
import dev.annoop.Step;
import dev.annoop.Workflow;
import dev.annoop.runtime.Flow;
import dev.annoop.runtime.JoinReducer;
import java.io.IOException;
import java.io.Serializable;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;

/**
 * Jobs that strain one buffer or one promise each. A line of input says how many records to make.
 */
final class Heavy {
  private Heavy() {}

  @Row
  record Ten(
      String a,
      String b,
      String c,
      String d,
      String e,
      String f,
      String g,
      String h,
      String i,
      String j) {
    static Ten of(Random random) {
      Supplier<String> text = () -> Integer.toString(random.nextInt(Integer.MAX_VALUE), 36);
      return new Ten(
          text.get(),
          text.get(),
          text.get(),
          text.get(),
          text.get(),
          text.get(),
          text.get(),
          text.get(),
          text.get(),
          text.get());
    }
  }

  @Row
  record Hundred(Ten a, Ten b, Ten c, Ten d, Ten e, Ten f, Ten g, Ten h, Ten i, Ten j) {
    static Hundred of(Random r) {
      return new Hundred(
          Ten.of(r), Ten.of(r), Ten.of(r), Ten.of(r), Ten.of(r), Ten.of(r), Ten.of(r), Ten.of(r),
          Ten.of(r), Ten.of(r));
    }
  }

  @Row
  record Narrow(int bucket, Hundred a) {}

  @Row
  record Wide(int bucket, Hundred a, Hundred b, Hundred c, Hundred d, Hundred e) {}

  abstract static class Makes<K, V> extends Mapper<Long, String, K, V> {
    final Random random = new Random(1);

    abstract void make(int number, Context context) throws IOException, InterruptedException;

    @Override
    protected void map(Long offset, String count, Context context)
        throws IOException, InterruptedException {
      for (int number = Integer.parseInt(count) - 1; number >= 0; number--) {
        make(number, context);
      }
    }
  }

  @OutputRows(RowFormat.PARQUET)
  @PartitionBy("bucket")
  @MapReduceJob(reducers = 0)
  static class HundredColumnsMapper extends Makes<NullWritable, Narrow> {
    @Override
    void make(int number, Context context) throws IOException, InterruptedException {
      context.write(NullWritable.get(), new Narrow(number % 6, Hundred.of(random)));
    }
  }

  @OutputRows(RowFormat.PARQUET)
  @PartitionBy("bucket")
  @MapReduceJob(reducers = 0)
  static class FiveHundredColumnsMapper extends Makes<NullWritable, Wide> {
    @Override
    void make(int number, Context context) throws IOException, InterruptedException {
      context.write(
          NullWritable.get(),
          new Wide(
              number % 6,
              Hundred.of(random),
              Hundred.of(random),
              Hundred.of(random),
              Hundred.of(random),
              Hundred.of(random)));
    }
  }

  @SortValues
  @MapReduceJob
  static final class Distinct {
    private Distinct() {}

    static class Numbers extends Makes<String, Long> {
      @Override
      void make(int number, Context context) throws IOException, InterruptedException {
        context.write("hot", number / 2L);
      }
    }

    static class DropCombiner extends Reducer<String, Long, String, Long> {
      @Override
      protected void reduce(String key, Iterable<Long> values, Context context)
          throws IOException, InterruptedException {
        Long last = null;
        for (Long value : values) {
          if (!value.equals(last)) {
            context.write(key, value);
          }
          last = value;
        }
      }
    }

    static class Count extends Reducer<String, Long, String, Long> {
      @Override
      protected void reduce(String key, Iterable<Long> values, Context context)
          throws IOException, InterruptedException {
        long next = 0;
        for (long value : values) {
          next += value == next ? 1 : 0;
        }
        context.write(key, next);
      }
    }
  }

  @Row
  record Nested(Ten inner) {}

  static class NestedMapper extends Makes<String, Nested> {
    @Override
    void make(int number, Context context) throws IOException, InterruptedException {
      context.write("hot", new Nested(new Ten("a", "b", "c", "d", "e", "f", "g", "h", "i", "j")));
    }
  }

  static class OtherMapper extends NestedMapper {}

  @MapReduceJob(mappers = {NestedMapper.class, OtherMapper.class})
  static class NestedJoinReducer extends JoinReducer<String, Nested, Nested, String, Integer> {
    @Override
    protected void join(String key, List<Nested> first, Iterable<Nested> second, Context context)
        throws IOException, InterruptedException {
      context.write(key, first.size());
    }
  }

  @Row
  record Shop(String city, int id) {}

  @InputRows(RowFormat.AVRO)
  @MapReduceJob(reducers = 0)
  static class ReadAvroMapper extends Mapper<NullWritable, Shop, NullWritable, Shop> {}

  @OutputRows(RowFormat.CSV)
  @PartitionBy("city")
  @MapReduceJob(reducers = 0)
  static class ShopsMapper extends Makes<NullWritable, Shop> {
    @Override
    void make(int number, Context context) throws IOException, InterruptedException {
      context.write(
          NullWritable.get(), new Shop("c" + number, context.getConfiguration().getInt("id", 0)));
    }
  }

  /** Says so if it is ever deserialised. */
  static final class Witness implements Serializable {
    private static final long serialVersionUID = 1L;

    private Object readResolve() {
      System.err.println("deserialised");
      return this;
    }
  }

  static final class Laden extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final Witness witness = new Witness();

    Laden() {
      super("as told");
    }
  }

  /** Each line is an order. */
  @MapReduceJob(reducers = 1)
  static class OrdersMapper extends Mapper<Long, String, String, String> {
    @Param String dbPassword = "";

    @CacheFile(format = RowFormat.CSV, required = false)
    List<Shop> shops = List.of();

    @Override
    protected void map(Long offset, String order, Context context)
        throws IOException, InterruptedException {
      Configuration conf = context.getConfiguration();
      switch (order) {
        case "throw" -> throw new Laden();
        case "shops" -> context.write(order, shops.toString());
        case "shipped" ->
            context.write(
                order,
                conf.get(MRJobConfig.CACHE_ARCHIVES, "").replaceAll("hdfs://[^/]*|annoop-.*", ""));
        case "password" -> {
          StringBuilder shown = new StringBuilder();
          conf.forEach(entry -> shown.append(entry.getValue()).append(decoded(entry.getValue())));
          context.write(
              Integer.toString(dbPassword.length()),
              Boolean.toString(shown.indexOf(dbPassword) >= 0));
        }
        case "slow" -> {
          for (int i = 0; i < 150; i++) {
            Thread.sleep(100);
            context.write("slow", "");
          }
        }
        default -> context.write(order, "");
      }
    }

    private static String decoded(String value) {
      return value.length() % 4 == 0 && value.matches("[A-Za-z0-9+/]+={0,2}")
          ? new String(Base64.getDecoder().decode(value), ISO_8859_1)
          : "";
    }
  }

  static class WhereMapper extends Mapper<String, String, String, String> {
    @Override
    protected void map(String key, String value, Context context)
        throws IOException, InterruptedException {
      if (key.equals("fail later")) {
        throw new IllegalStateException("as told");
      }
      org.apache.hadoop.fs.Path file = ((FileSplit) context.getInputSplit()).getPath();
      context.write(
          key,
          "encrypted "
              + file.getFileSystem(context.getConfiguration()).getFileStatus(file).isEncrypted());
    }
  }

  @Step
  @MapReduceJob(mapper = WhereMapper.class, reducers = 0)
  interface Where {}

  @Workflow
  static class TwoSteps {
    void run(Flow flow) {
      flow.finish(new WhereDriver(), flow.run(new OrdersDriver(), flow.input()));
    }
  }
}
