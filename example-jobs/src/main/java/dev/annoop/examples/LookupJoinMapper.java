package dev.annoop.examples;

import dev.annoop.CacheFile;
import dev.annoop.CombineSmallFiles;
import dev.annoop.MapReduceJob;
import dev.annoop.OutputDelimiter;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;

/** A map-side join: adds a name from a lookup table to each line of an id, a tab and a value. */
@CombineSmallFiles
@OutputDelimiter(
    value = ",",
    header = {"id", "name", "value"})
@MapReduceJob(
    description = "Joins id<TAB>value lines with a table, as CSV.",
    inputFormat = KeyValueTextInputFormat.class)
public class LookupJoinMapper extends Mapper<Text, Text, Text, List<String>> {
  enum Join {
    UNMATCHED
  }

  @CacheFile(description = "Lines of id<TAB>name.")
  Map<String, String> table;

  @Override
  protected void map(Text id, Text value, Context context)
      throws IOException, InterruptedException {
    if ((id.toString() + value).trim().isEmpty()) {
      return;
    }
    if (!table.containsKey(id.toString())) {
      context.getCounter(Join.UNMATCHED).increment(1);
    }
    context.write(id, Arrays.asList(table.getOrDefault(id.toString(), ""), value.toString()));
  }
}
