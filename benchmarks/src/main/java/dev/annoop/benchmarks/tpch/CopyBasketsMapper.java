package dev.annoop.benchmarks.tpch;

import dev.annoop.Column;
import dev.annoop.CombineSmallFiles;
import dev.annoop.InputRows;
import dev.annoop.OutputRows;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import java.math.BigDecimal;
import java.util.List;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

/** Copies rows that each hold a list of rows. */
@CombineSmallFiles
@InputRows(RowFormat.PARQUET)
@OutputRows(RowFormat.PARQUET)
class CopyBasketsMapper
    extends Mapper<NullWritable, CopyBasketsMapper.Basket, NullWritable, CopyBasketsMapper.Basket> {
  @Row
  record Basket(long orderkey, List<Line> lines) {}

  @Row
  record Line(
      long partkey, @Column(precision = 15, scale = 2) BigDecimal quantity, String shipmode) {}
}
