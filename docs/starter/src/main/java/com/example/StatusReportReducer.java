package com.example;

import dev.annoop.CacheFile;
import dev.annoop.OutputDelimiter;
import dev.annoop.TotalOrder;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Reducer;

/** Writes a row for each status code, with its meaning and its count. */
@TotalOrder
@OutputDelimiter(
    value = ",",
    header = {"status", "meaning", "requests"})
public class StatusReportReducer extends Reducer<Text, LongWritable, Text, List<Object>> {
  @CacheFile(description = "Lines of status<TAB>meaning.")
  Map<String, String> meanings;

  @Override
  protected void reduce(Text status, Iterable<LongWritable> counts, Context context)
      throws IOException, InterruptedException {
    long requests = 0;
    for (LongWritable count : counts) {
      requests += count.get();
    }
    context.write(status, Arrays.asList(meanings.get(status.toString()), requests));
  }
}
