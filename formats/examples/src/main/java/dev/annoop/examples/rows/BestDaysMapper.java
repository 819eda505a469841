package dev.annoop.examples.rows;

import dev.annoop.CombineSmallFiles;
import dev.annoop.InputRows;
import dev.annoop.MapReduceJob;
import dev.annoop.OutputRows;
import dev.annoop.RowFormat;
import dev.annoop.TotalOrder;
import dev.annoop.aggregate.Aggregate;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

@CombineSmallFiles
@InputRows(RowFormat.CSV)
@OutputRows(RowFormat.CSV)
@Aggregate(BestDay.class)
@TotalOrder(by = "revenue desc", limit = 3)
@MapReduceJob(description = "Finds the three best days of any country: a GROUP BY with a top list.")
class BestDaysMapper extends Mapper<NullWritable, Sale, NullWritable, Sale> {}
