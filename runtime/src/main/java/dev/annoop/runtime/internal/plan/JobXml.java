package dev.annoop.runtime.internal.plan;

import dev.annoop.runtime.internal.hadoop.HadoopKeys;
import dev.annoop.runtime.internal.job.ResolvedJob;
import dev.annoop.runtime.internal.spi.Refusal;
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
  static void prepare(Configuration conf, ResolvedJob spec) throws Refusal {
    List<String> inSpec = new ArrayList<>();
    if (spec.inputs.stream().noneMatch(input -> input.hasNamedFormat)) {
      Collections.addAll(inSpec, HadoopKeys.RECORD_DELIMITER, HadoopKeys.KEY_VALUE_SEPARATOR);
    }
    if (spec.mainOutput().format == TextOutputFormat.class || spec.mainOutput().step != null) {
      inSpec.add(HadoopKeys.TEXT_SEPARATOR);
    }
    inSpec.stream().filter(key -> !HadoopKeys.fitsXml(conf.get(key, ""))).forEach(conf::unset);
    for (Map.Entry<String, String> entry : conf) {
      if (!HadoopKeys.fitsXml(entry.getValue())) {
        throw Refusal.of(
            "The value of %s holds a control character, which Hadoop cannot pass to tasks. Use a"
                + " @Param field.",
            entry.getKey());
      }
    }
  }
}
