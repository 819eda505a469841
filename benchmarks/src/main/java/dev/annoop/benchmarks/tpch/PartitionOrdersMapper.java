package dev.annoop.benchmarks.tpch;

import dev.annoop.CombineSmallFiles;
import dev.annoop.InputRows;
import dev.annoop.OutputRows;
import dev.annoop.PartitionBy;
import dev.annoop.RowFormat;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

/** Writes orders into a partition for each day. */
@CombineSmallFiles
@InputRows(RowFormat.PARQUET)
@OutputRows(RowFormat.PARQUET)
@PartitionBy("orderdate")
class PartitionOrdersMapper extends Mapper<NullWritable, Order, NullWritable, Order> {}
