package dev.annoop.benchmarks.tpch;

import dev.annoop.CombineSmallFiles;
import dev.annoop.InputRows;
import dev.annoop.OutputRows;
import dev.annoop.RowFormat;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

/** Merges small Parquet files of orders. */
@CombineSmallFiles
@InputRows(RowFormat.PARQUET)
@OutputRows(RowFormat.PARQUET)
class MergeOrdersMapper extends Mapper<NullWritable, Order, NullWritable, Order> {}
