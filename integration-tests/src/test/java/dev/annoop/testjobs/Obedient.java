package dev.annoop.testjobs;

import dev.annoop.CacheFile;
import dev.annoop.MapReduceJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;

/** Passes lines through a reducer. Some lines are orders. */
@MapReduceJob
final class Obedient {
  private Obedient() {}

  static final class Lines extends Mapper<Object, Text, Text, NullWritable> {
    @CacheFile(required = false)
    Map<String, String> table = Map.of();

    @Override
    protected void map(Object key, Text line, Context context)
        throws IOException, InterruptedException {
      if (line.find("pause at ") == 0) {
        Files.write(Paths.get(line.toString().substring(9)), new byte[0]);
        Thread.sleep(Long.MAX_VALUE);
      } else if (line.getLength() < 20) {
        obey(line.toString(), context);
      }
      context.write(line, NullWritable.get());
    }

    private static void obey(String order, Context context) {
      if (order.equals("exit")) {
        System.exit(0);
      } else if (order.equals("throw")) {
        throw new IllegalStateException("As ordered");
      } else if (order.equals("wait")) {
        while (true) {
          LockSupport.park();
        }
      } else if (order.equals("fill the heap")) {
        context.setStatus("" + hold(Integer.MAX_VALUE).size());
      } else if (order.startsWith("count ")) {
        for (int i = 0; i < 70; i++) {
          context.getCounter(order, "" + i).increment(1);
        }
      }
    }
  }

  static final class Hoard extends Reducer<Text, NullWritable, Text, NullWritable> {
    private List<byte[]> held = List.of();

    @Override
    protected void setup(Context context) {
      held = hold(context.getConfiguration().getInt("hold.mb", 0));
    }

    @Override
    protected void cleanup(Context context) {
      context.setStatus("" + held.size());
    }
  }

  private static List<byte[]> hold(long megabytes) {
    List<byte[]> held = new ArrayList<>();
    while (held.size() < megabytes * 64) {
      held.add(new byte[16 * 1024]);
    }
    return held;
  }
}
