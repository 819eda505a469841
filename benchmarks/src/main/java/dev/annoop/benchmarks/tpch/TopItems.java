package dev.annoop.benchmarks.tpch;

import dev.annoop.CombineSmallFiles;
import dev.annoop.InputRows;
import dev.annoop.OutputRows;
import dev.annoop.RowFormat;
import dev.annoop.TotalOrder;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

/** The ten dearest rows of lineitem. */
@CombineSmallFiles
@InputRows(RowFormat.PARQUET)
@OutputRows(RowFormat.PARQUET)
@TotalOrder(
    by = {"extendedprice desc", "orderkey", "linenumber"},
    limit = 10)
public final class TopItems extends Mapper<NullWritable, Item, NullWritable, Item> {}
