package dev.annoop.testjobs;

import dev.annoop.Configure;
import dev.annoop.MapReduceJob;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.db.DBConfiguration;
import org.apache.hadoop.mapreduce.lib.db.DBOutputFormat;
import org.apache.hadoop.mapreduce.lib.db.DBWritable;

/** Adds each line to the table {@code target} with Hadoop's own database format. */
@MapReduceJob(outputFormat = DBOutputFormat.class, reducers = 0)
public class Database {
  /** A row of the table. */
  public static class Name implements DBWritable, Writable {
    private String name = "";

    @Override
    public void write(PreparedStatement statement) throws SQLException {
      statement.setString(1, name);
    }

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeUTF(name);
    }

    @Override
    public void readFields(ResultSet row) throws SQLException {
      name = row.getString(1);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      name = in.readUTF();
    }
  }

  @Configure
  static void tables(Job job) {
    DBConfiguration database = new DBConfiguration(job.getConfiguration());
    database.setOutputTableName("target");
    database.setOutputFieldNames("name");
  }

  static class InsertMapper extends Mapper<Long, String, Name, NullWritable> {
    @Override
    protected void map(Long offset, String line, Context context)
        throws IOException, InterruptedException {
      Name row = new Name();
      row.name = line;
      context.write(row, NullWritable.get());
    }
  }
}
