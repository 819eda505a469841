package dev.annoop.testjobs;

import dev.annoop.CacheFile;
import dev.annoop.MapReduceJob;
import dev.annoop.OutputDelimiter;
import dev.annoop.Param;
import dev.annoop.TotalOrder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;

/** Emits every kind of value that the client hands to tasks. */
@TotalOrder
@OutputDelimiter("\u0001")
@MapReduceJob(reducer = Reducer.class, reducers = 2)
class SideFilesMapper extends Mapper<LongWritable, Text, Text, Text> {
  @CacheFile List<String> fromClient;
  @CacheFile Path fromHdfs;
  @CacheFile String oddName;

  @CacheFile(archive = true)
  Path archive;

  @Param String text;

  @Override
  protected void map(LongWritable offset, Text line, Context context)
      throws IOException, InterruptedException {
    context.write(
        line,
        new Text(
            fromClient
                + Files.readString(fromHdfs)
                + oddName
                + Files.readString(archive.resolve("inside"))
                + Files.readString(Path.of("shipped"))
                + text));
  }
}
