package dev.annoop.benchmarks.scans;

import dev.annoop.CombineSmallFiles;
import dev.annoop.InputRows;
import dev.annoop.OutputRows;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.aggregate.Aggregate;
import dev.annoop.aggregate.Count;
import dev.annoop.aggregate.Sum;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

/** Sums by six columns, in which no group repeats. */
@CombineSmallFiles
@InputRows(RowFormat.PARQUET)
@OutputRows(RowFormat.PARQUET)
@Aggregate(SumSingleRowsMapper.Total.class)
class SumSingleRowsMapper
    extends Mapper<NullWritable, SumSingleRowsMapper.Line, NullWritable, SumSingleRowsMapper.Line> {
  @Row
  record Line(String id1, String id2, String id3, int id4, int id5, int id6, double v3) {}

  @Row
  record Total(
      String id1,
      String id2,
      String id3,
      int id4,
      int id5,
      int id6,
      @Sum double v3,
      @Count long lines) {}
}
