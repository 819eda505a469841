package dev.annoop.examples.rows;

import dev.annoop.Column;
import dev.annoop.CombineSmallFiles;
import dev.annoop.InputRows;
import dev.annoop.MapReduceJob;
import dev.annoop.MergeBy;
import dev.annoop.OutputRows;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

@CombineSmallFiles
@InputRows(RowFormat.JSON)
@OutputRows(RowFormat.PARQUET)
@MergeBy(key = "id", latest = "lsn", deleteIf = "deleted")
@MapReduceJob(description = "Applies a database's changes to an Iceberg table.")
class CustomersMapper
    extends Mapper<NullWritable, CustomersMapper.Change, NullWritable, CustomersMapper.Change> {
  @Row
  record Change(int id, long lsn, boolean deleted, @Column(optional = true) String mail) {}
}
