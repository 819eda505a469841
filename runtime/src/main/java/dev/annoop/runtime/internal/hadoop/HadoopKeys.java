package dev.annoop.runtime.internal.hadoop;

import org.apache.hadoop.conf.Configuration;

/** Names of Hadoop's keys that it has no public constant for, and questions about their values. */
public final class HadoopKeys {
  public static final String RECORD_DELIMITER = "textinputformat.record.delimiter";
  public static final String KEY_VALUE_SEPARATOR =
      "mapreduce.input.keyvaluelinerecordreader.key.value.separator";
  public static final String TEXT_SEPARATOR = "mapreduce.output.textoutputformat.separator";
  public static final String BASE_NAME = "mapreduce.output.basename";
  public static final String MAX_LINE = "mapreduce.input.linerecordreader.line.maxlength";

  private HadoopKeys() {}

  /** Hadoop writes any value to job.xml, but cannot read back control characters. */
  public static boolean fitsXml(String value) {
    return value.chars().allMatch(c -> c >= ' ' ? c < 0xFFFE : c == '\t' || c == '\n' || c == '\r');
  }

  /** Whether a key was set by anything but Hadoop's bundled defaults. */
  public static boolean isSetByUser(Configuration conf, String key) {
    String[] sources = conf.getPropertySources(key);
    return conf.getRaw(key) != null && (sources == null || !sources[0].endsWith("-default.xml"));
  }

  /** Sets a key unless the user has. */
  public static void suggest(Configuration conf, String key, String value) {
    if (!isSetByUser(conf, key)) {
      conf.set(key, value);
    }
  }
}
