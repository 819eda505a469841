package dev.annoop.tests.plan;

import dev.annoop.CacheFile;
import dev.annoop.MapReduceJob;
import java.util.Map;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;

/** A mapper with a field that only its own driver fills. */
@MapReduceJob(reducers = 0)
class NeedsTable extends Mapper<Object, Text, Text, Text> {
  @CacheFile Map<String, String> table;

  @Override
  protected void map(Object key, Text line, Context context) {}
}
