package dev.annoop.benchmarks.scans;

import dev.annoop.CombineSmallFiles;
import dev.annoop.InputRows;
import dev.annoop.OutputRows;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.aggregate.Aggregate;
import dev.annoop.aggregate.Mean;
import dev.annoop.aggregate.Sum;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

/** Sums and averages by a text column of 100,000 values. */
@CombineSmallFiles
@InputRows(RowFormat.PARQUET)
@OutputRows(RowFormat.PARQUET)
@Aggregate(SumLargeGroupsMapper.Total.class)
class SumLargeGroupsMapper
    extends Mapper<
        NullWritable, SumLargeGroupsMapper.Line, NullWritable, SumLargeGroupsMapper.Line> {
  @Row
  record Line(String id3, int v1, double v3) {}

  @Row
  record Total(String id3, @Sum long v1, @Mean double v3) {}
}
