package dev.annoop.examples.rows;

import dev.annoop.InputRows;
import dev.annoop.RowFormat;
import java.io.IOException;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

@InputRows(RowFormat.CSV)
class UsersMapper extends Mapper<NullWritable, User, Long, User> {
  @Override
  protected void map(NullWritable none, User user, Context context)
      throws IOException, InterruptedException {
    context.write(user.id(), user);
  }
}
