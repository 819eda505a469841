package dev.annoop.runtime.internal.output.commit;

import dev.annoop.runtime.internal.job.JobRuntime;
import dev.annoop.runtime.internal.spi.Classes;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.util.Progressable;

/** Stand-ins for the formats of {@code MultipleOutputs}, so that no writer is left open. */
public final class NamedOutputs {

  /** MultipleOutputs passes a format no settings, so each user format needs its own proxy. */
  public static final List<Class<?>> SLOTS =
      Collections.unmodifiableList(
          Arrays.asList(A.class, B.class, C.class, D.class, E.class, F.class, G.class, H.class));

  private NamedOutputs() {}

  private abstract static class Slot extends PublishingFormat {
    @Override
    String key() {
      return getClass().getName();
    }
  }

  static final class A extends Slot {}

  static final class B extends Slot {}

  static final class C extends Slot {}

  static final class D extends Slot {}

  static final class E extends Slot {}

  static final class F extends Slot {}

  static final class G extends Slot {}

  static final class H extends Slot {}

  /** The older MultipleOutputs does say which output it is opening. */
  public static final class Mapred
      implements org.apache.hadoop.mapred.OutputFormat<Object, Object> {
    @Override
    public org.apache.hadoop.mapred.RecordWriter<Object, Object> getRecordWriter(
        FileSystem fs, JobConf conf, String name, Progressable progress) throws IOException {
      String key = "mo.namedOutput." + conf.get("mo.config.namedOutput") + ".format";
      org.apache.hadoop.mapred.OutputFormat<Object, Object> format =
          Classes.instance(JobRuntime.replaced(key, conf), conf);
      return SideWriters.track(format.getRecordWriter(fs, conf, name, progress), conf, progress);
    }

    @Override
    public void checkOutputSpecs(FileSystem fs, JobConf conf) {}
  }
}
