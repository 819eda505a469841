package dev.annoop.benchmarks.tpch;

import dev.annoop.Column;
import dev.annoop.CombineSmallFiles;
import dev.annoop.InputRows;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.aggregate.Aggregate;
import dev.annoop.aggregate.Count;
import dev.annoop.aggregate.Sum;
import java.math.BigDecimal;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

/** Sums the orders of each status. */
@CombineSmallFiles
@InputRows(RowFormat.PARQUET)
@Aggregate(SumOrdersMapper.Total.class)
class SumOrdersMapper
    extends Mapper<NullWritable, SumOrdersMapper.Price, NullWritable, SumOrdersMapper.Price> {
  @Row
  record Price(String orderstatus, @Column(precision = 15, scale = 2) BigDecimal totalprice) {}

  @Row
  record Total(String orderstatus, @Count long orders, @Sum BigDecimal totalprice) {}
}
