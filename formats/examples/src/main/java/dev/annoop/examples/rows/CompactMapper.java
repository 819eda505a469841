package dev.annoop.examples.rows;

import dev.annoop.CombineSmallFiles;
import dev.annoop.InputRows;
import dev.annoop.MapReduceJob;
import dev.annoop.OutputRows;
import dev.annoop.RowFormat;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

@CombineSmallFiles
@InputRows(RowFormat.PARQUET)
@OutputRows(RowFormat.PARQUET)
@MapReduceJob(description = "Packs many small Parquet files of usage into a few.")
class CompactMapper extends Mapper<NullWritable, Usage, NullWritable, Usage> {}
