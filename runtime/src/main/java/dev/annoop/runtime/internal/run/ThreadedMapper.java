package dev.annoop.runtime.internal.run;

import dev.annoop.runtime.internal.task.JobRuntime;
import dev.annoop.runtime.internal.task.TaskRuntime;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.map.MultithreadedMapper;

/** Stands for the mapper of {@code MultithreadedMapper}, and runs it with its fields filled. */
public final class ThreadedMapper extends Mapper<Object, Object, Object, Object> {
  @Override
  public void run(Context context) throws IOException, InterruptedException {
    Configuration conf = context.getConfiguration();
    UserClass.mapper(
            TaskRuntime.of(conf), JobRuntime.replaced(MultithreadedMapper.MAP_CLASS, conf), conf)
        .run(context);
  }
}
