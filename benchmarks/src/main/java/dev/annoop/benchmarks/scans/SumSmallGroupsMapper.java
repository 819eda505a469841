package dev.annoop.benchmarks.scans;

import dev.annoop.CombineSmallFiles;
import dev.annoop.InputRows;
import dev.annoop.OutputRows;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.aggregate.Aggregate;
import dev.annoop.aggregate.Sum;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

/** Sums by two text columns of 100 values each. */
@CombineSmallFiles
@InputRows(RowFormat.PARQUET)
@OutputRows(RowFormat.PARQUET)
@Aggregate(SumSmallGroupsMapper.Total.class)
class SumSmallGroupsMapper
    extends Mapper<
        NullWritable, SumSmallGroupsMapper.Line, NullWritable, SumSmallGroupsMapper.Line> {
  @Row
  record Line(String id1, String id2, int v1) {}

  @Row
  record Total(String id1, String id2, @Sum long v1) {}
}
