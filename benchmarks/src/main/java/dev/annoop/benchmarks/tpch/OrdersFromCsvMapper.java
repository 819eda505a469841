package dev.annoop.benchmarks.tpch;

import dev.annoop.CombineSmallFiles;
import dev.annoop.InputRows;
import dev.annoop.OutputRows;
import dev.annoop.RowFormat;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

/** Converts orders from CSV to Parquet. */
@CombineSmallFiles
@InputRows(RowFormat.CSV)
@OutputRows(RowFormat.PARQUET)
class OrdersFromCsvMapper extends Mapper<NullWritable, Order, NullWritable, Order> {}
