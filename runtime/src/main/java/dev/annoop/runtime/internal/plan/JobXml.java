package dev.annoop.runtime.internal.plan;

import dev.annoop.runtime.internal.fault.Refusal;
import dev.annoop.runtime.internal.hadoop.Settings;
import dev.annoop.runtime.internal.spec.Spec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;

/** Makes sure that a job's settings survive the file in which Hadoop passes them to tasks. */
final class JobXml {
  private JobXml() {}

  /** Hadoop would write a control character to job.xml, and then fail to read it back. */
  static void prepare(Configuration conf, Spec spec, boolean namedFormat) throws Refusal {
    List<String> inSpec = new ArrayList<>();
    if (!namedFormat) {
      Collections.addAll(inSpec, Settings.RECORD_DELIMITER, Settings.KEY_VALUE_SEPARATOR);
    }
    if (spec.mainOutput().format == TextOutputFormat.class || spec.mainOutput().step != null) {
      inSpec.add(Settings.TEXT_SEPARATOR);
    }
    inSpec.stream().filter(key -> !Settings.fitsXml(conf.get(key, ""))).forEach(conf::unset);
    for (Map.Entry<String, String> entry : conf) {
      if (!Settings.fitsXml(entry.getValue())) {
        throw new Refusal(
            "The value of "
                + entry.getKey()
                + " holds a control character, which Hadoop cannot pass to tasks. Use a @Param"
                + " field.");
      }
    }
  }
}
