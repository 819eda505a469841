package dev.annoop.runtime.commit;

import dev.annoop.runtime.common.Classes;
import dev.annoop.runtime.common.Keys;
import dev.annoop.runtime.common.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.util.Progressable;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * Puts Annoop's formats around those of {@code MultipleOutputs}, so that no writer is left open.
 */
final class NamedOutputs {
  private static final String PREFIX = "annoop.output.named.";

  /**
   * MultipleOutputs tells a format nothing but its class, so each of the user's needs a class of
   * ours.
   */
  private static final List<Class<?>> SLOTS =
      Collections.unmodifiableList(
          Arrays.asList(A.class, B.class, C.class, D.class, E.class, F.class, G.class, H.class));

  private NamedOutputs() {}

  static void install(Configuration conf) throws Refusal {
    List<String> formats = new ArrayList<>();
    for (Map.Entry<String, String> named :
        conf.getValByRegex(Keys.NAMED_OUTPUT_FORMATS).entrySet()) {
      if (!formats.contains(named.getValue())) {
        formats.add(named.getValue());
      }
      if (formats.size() > SLOTS.size()) {
        throw new Refusal(
            "The named outputs have more than "
                + SLOTS.size()
                + " format classes. Let some share one.");
      }
      String slot = SLOTS.get(formats.indexOf(named.getValue())).getName();
      conf.set(PREFIX + slot, named.getValue());
      conf.set(named.getKey(), slot);
    }
    conf.getValByRegex(Keys.MAPRED_NAMED_OUTPUT_FORMATS)
        .forEach(
            (key, format) -> {
              conf.set(PREFIX + key, format);
              conf.set(key, Mapred.class.getName());
            });
  }

  private abstract static class Slot extends PublishingFormat {
    @Override
    String key() {
      return PREFIX + getClass().getName();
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
  static final class Mapred implements org.apache.hadoop.mapred.OutputFormat<Object, Object> {
    @Override
    public org.apache.hadoop.mapred.RecordWriter<Object, Object> getRecordWriter(
        FileSystem fs, JobConf conf, String name, Progressable progress) throws IOException {
      String key = PREFIX + "mo.namedOutput." + conf.get("mo.config.namedOutput") + ".format";
      org.apache.hadoop.mapred.OutputFormat<Object, Object> format =
          Classes.erased(ReflectionUtils.newInstance(Classes.named(conf, key), conf));
      return SideWriters.track(format.getRecordWriter(fs, conf, name, progress), conf, progress);
    }

    @Override
    public void checkOutputSpecs(FileSystem fs, JobConf conf) {}
  }
}
