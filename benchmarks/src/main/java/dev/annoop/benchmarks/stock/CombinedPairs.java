package dev.annoop.benchmarks.stock;

import java.io.IOException;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.CombineFileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.CombineFileRecordReader;
import org.apache.hadoop.mapreduce.lib.input.CombineFileRecordReaderWrapper;
import org.apache.hadoop.mapreduce.lib.input.CombineFileSplit;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;

/** {@code KeyValueTextInputFormat} with several files in a split, which Hadoop does not have. */
public class CombinedPairs extends CombineFileInputFormat<Text, Text> {
  @Override
  public RecordReader<Text, Text> createRecordReader(InputSplit split, TaskAttemptContext task)
      throws IOException {
    return new CombineFileRecordReader<>((CombineFileSplit) split, task, OneFile.class);
  }

  /** Reads one of the split's files. */
  public static class OneFile extends CombineFileRecordReaderWrapper<Text, Text> {
    public OneFile(CombineFileSplit split, TaskAttemptContext task, Integer index)
        throws IOException, InterruptedException {
      super(new KeyValueTextInputFormat(), split, task, index);
    }
  }
}
