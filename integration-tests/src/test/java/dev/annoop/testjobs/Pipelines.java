package dev.annoop.testjobs;

import dev.annoop.MapReduceJob;
import dev.annoop.OutputRows;
import dev.annoop.PartitionBy;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.SideOutput;
import dev.annoop.SortValues;
import dev.annoop.runtime.JoinReducer;
import dev.annoop.runtime.Output;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/** Jobs that make their own rows, as many as a line of input says. */
final class Pipelines {
  private Pipelines() {}

  @Row
  record Cell(int bucket, long number, String padding) {}

  abstract static class Generates<K> extends Mapper<Long, String, K, Cell> {
    abstract K key();

    @Override
    protected void map(Long offset, String count, Context context)
        throws IOException, InterruptedException {
      for (long i = Long.parseLong(count) - 1; i >= 0; i--) {
        context.write(key(), new Cell((int) (i % 10_000), i, "x".repeat(50)));
      }
    }
  }

  static class HeldMapper extends Generates<String> {
    @Override
    String key() {
      return "hot";
    }
  }

  static class StreamedMapper extends HeldMapper {}

  @SortValues("number")
  @MapReduceJob(mappers = {HeldMapper.class, StreamedMapper.class})
  static class HotReducer extends JoinReducer<String, Cell, Cell, String, Long> {
    @Override
    protected void join(String key, List<Cell> held, Iterable<Cell> streamed, Context context)
        throws IOException, InterruptedException {
      long inOrder = 0;
      for (Cell cell : streamed) {
        inOrder += cell.number() == inOrder ? 1 : 0;
      }
      context.write(key, held.size() * inOrder);
    }
  }

  @OutputRows(RowFormat.PARQUET)
  @PartitionBy("bucket")
  @MapReduceJob(reducers = 0)
  static class BucketsMapper extends Generates<NullWritable> {
    @Override
    NullWritable key() {
      return NullWritable.get();
    }
  }

  /** The first attempt of each task writes to every output, and then halts its JVM. */
  @OutputRows(RowFormat.CSV)
  @PartitionBy("bucket")
  @MapReduceJob(reducers = 1)
  static final class Dying {
    private Dying() {}

    private static void end(TaskAttemptContext task) {
      if (task.getTaskAttemptID().getId() == 0) {
        Runtime.getRuntime().halt(1);
      }
    }

    static class Emit extends Mapper<Long, String, Long, Cell> {
      @SideOutput Output<Long> seen;

      @Override
      protected void map(Long offset, String count, Context context)
          throws IOException, InterruptedException {
        for (long i = 0; i < Long.parseLong(count); i++) {
          seen.write(i);
          context.write(i, new Cell((int) (i % 20), i, ""));
        }
        end(context);
      }
    }

    static class Keep extends Reducer<Long, Cell, NullWritable, Cell> {
      @SideOutput Output<Long> seen;

      @Override
      protected void reduce(Long number, Iterable<Cell> cells, Context context)
          throws IOException, InterruptedException {
        for (Cell cell : cells) {
          seen.write(-1 - number);
          context.write(NullWritable.get(), cell);
        }
      }

      @Override
      protected void cleanup(Context context) {
        end(context);
      }
    }
  }
}
