package dev.annoop.benchmarks.scans;

import dev.annoop.CombineSmallFiles;
import dev.annoop.InputRows;
import dev.annoop.OutputRows;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

/** Copies all columns of the rows that {@code --where} keeps. */
@CombineSmallFiles
@InputRows(RowFormat.PARQUET)
@OutputRows(RowFormat.PARQUET)
class CopyTableMapper
    extends Mapper<NullWritable, CopyTableMapper.Line, NullWritable, CopyTableMapper.Line> {
  @Row
  record Line(
      String id1, String id2, String id3, int id4, int id5, int id6, int v1, int v2, double v3) {}
}
