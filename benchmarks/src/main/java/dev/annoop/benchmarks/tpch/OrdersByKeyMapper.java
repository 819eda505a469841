package dev.annoop.benchmarks.tpch;

import dev.annoop.InputRows;
import dev.annoop.OutputRows;
import dev.annoop.PartitionBy;
import dev.annoop.RowFormat;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

/** Writes a file for each order. */
@InputRows(RowFormat.PARQUET)
@OutputRows(RowFormat.PARQUET)
@PartitionBy("orderkey")
class OrdersByKeyMapper extends Mapper<NullWritable, Order, NullWritable, Order> {}
