package dev.annoop.examples;

import dev.annoop.CombineSmallFiles;
import dev.annoop.InputFiles;
import dev.annoop.MapReduceJob;
import dev.annoop.Param;
import java.io.IOException;
import java.util.regex.Pattern;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;

/** Emits each matching line with its file. */
@CombineSmallFiles
@InputFiles(exclude = {"*.{class,jar,zip,pdf,png,jpg,gif}", "**/target/**"})
@MapReduceJob(description = "Prints the lines that match, each after its file.")
public class GrepMapper extends Mapper<LongWritable, Text, Text, Text> {
  @Param(required = true, description = "What to look for.")
  Pattern pattern;

  @Override
  protected void map(LongWritable offset, Text line, Context context)
      throws IOException, InterruptedException {
    if (pattern.matcher(line.toString()).find()) {
      context.write(new Text(((FileSplit) context.getInputSplit()).getPath().toString()), line);
    }
  }
}
