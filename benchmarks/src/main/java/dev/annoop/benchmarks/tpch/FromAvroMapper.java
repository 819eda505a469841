package dev.annoop.benchmarks.tpch;

import dev.annoop.CombineSmallFiles;
import dev.annoop.InputRows;
import dev.annoop.OutputRows;
import dev.annoop.RowFormat;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

/** Converts orders from Avro to Parquet. */
@CombineSmallFiles
@InputRows(RowFormat.AVRO)
@OutputRows(RowFormat.PARQUET)
class FromAvroMapper extends Mapper<NullWritable, Order, NullWritable, Order> {}
