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
@OutputRows(RowFormat.AVRO)
@MapReduceJob(description = "Turns usage from Parquet into Avro.")
class ExportMapper extends Mapper<NullWritable, Usage, NullWritable, Usage> {}
