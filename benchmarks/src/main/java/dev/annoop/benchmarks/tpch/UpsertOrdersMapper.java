package dev.annoop.benchmarks.tpch;

import dev.annoop.CombineSmallFiles;
import dev.annoop.InputRows;
import dev.annoop.MergeBy;
import dev.annoop.OutputRows;
import dev.annoop.RowFormat;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

/** Merges changed and new orders into a table. */
@CombineSmallFiles
@InputRows(RowFormat.PARQUET)
@OutputRows(RowFormat.PARQUET)
@MergeBy(key = "orderkey")
class UpsertOrdersMapper extends Mapper<NullWritable, Order, NullWritable, Order> {}
