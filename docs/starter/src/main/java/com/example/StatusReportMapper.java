package com.example;

import dev.annoop.CombineSmallFiles;
import dev.annoop.InputFiles;
import java.io.IOException;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;

/** Emits the status code that opens each line of an access log. */
@CombineSmallFiles
@InputFiles(include = {"*.log", "*.log.gz"})
public class StatusReportMapper extends Mapper<LongWritable, Text, Text, LongWritable> {
  @Override
  protected void map(LongWritable offset, Text line, Context context)
      throws IOException, InterruptedException {
    String status = line.toString().trim().split(" ", 2)[0];
    if (!status.isEmpty()) {
      context.write(new Text(status), new LongWritable(1));
    }
  }
}
