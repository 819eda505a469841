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
@MapReduceJob(description = "The same as customers, after the database's columns have changed.")
class WiderCustomersMapper
    extends Mapper<
        NullWritable, WiderCustomersMapper.Change, NullWritable, WiderCustomersMapper.Change> {
  @Row
  record Change(
      long id,
      long lsn,
      boolean deleted,
      @Column(aliases = "mail", optional = true) String email,
      @Column(optional = true) String country) {}
}
