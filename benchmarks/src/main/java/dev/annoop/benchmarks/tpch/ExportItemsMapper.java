package dev.annoop.benchmarks.tpch;

import dev.annoop.CombineSmallFiles;
import dev.annoop.InputRows;
import dev.annoop.OutputRows;
import dev.annoop.RowFormat;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

/** Converts lineitem from Parquet to CSV. */
@CombineSmallFiles
@InputRows(RowFormat.PARQUET)
@OutputRows(RowFormat.CSV)
class ExportItemsMapper extends Mapper<NullWritable, Item, NullWritable, Item> {}
