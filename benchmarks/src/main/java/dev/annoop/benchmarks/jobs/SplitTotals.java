package dev.annoop.benchmarks.jobs;

import dev.annoop.CombineSmallFiles;
import dev.annoop.MapReduceJob;
import java.io.IOException;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;

/** Does the work of {@link RowTotals} with {@code String.split}. */
@CombineSmallFiles
@MapReduceJob(reducer = LongSumReducer.class)
public class SplitTotals extends Mapper<LongWritable, Text, Text, LongWritable> {
  private long total;

  @Override
  protected void map(LongWritable offset, Text line, Context context) {
    if (offset.get() > 0) {
      String[] cells = line.toString().split(",", -1);
      total +=
          cells[0].length()
              + Long.parseLong(cells[1])
              + cells[2].length()
              + Integer.parseInt(cells[3]);
    }
  }

  @Override
  protected void cleanup(Context context) throws IOException, InterruptedException {
    context.write(new Text("total"), new LongWritable(total));
  }
}
