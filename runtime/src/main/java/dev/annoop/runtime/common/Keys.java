package dev.annoop.runtime.common;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** Annoop's configuration keys. Those marked as text are written and read by {@link ConfText}. */
public final class Keys {
  public static final String DRIVER = "annoop.driver";

  // The user's own classes, while Hadoop's keys name the classes that run them.
  public static final String MAPPER = "annoop.mapper";
  public static final String COMBINER = "annoop.combiner";
  public static final String REDUCER = "annoop.reducer";
  public static final String PARTITIONER = "annoop.partitioner";
  public static final String INPUT_FORMAT = "annoop.input.format";
  public static final String SORT_COMPARATOR = "annoop.sort.comparator";

  public static final String COMBINE = "annoop.input.combine";
  public static final String MAPPER_PER_FILE = "annoop.input.mapper-per-file";
  public static final String CHARSET = "annoop.input.charset";
  public static final String SIDE_TEXT = "annoop.side-files.text";
  public static final String WHOLE_FILE_LIMIT = "annoop.input.whole-file.limit";
  public static final String WHOLE_FILE_KEY = "annoop.input.whole-file.key";
  public static final String WHOLE_FILE_VALUE = "annoop.input.whole-file.value";
  public static final String STREAMING_PATHS = "annoop.streaming.paths";

  public static final String DESCENDING = "annoop.sort.descending";
  public static final String SAMPLES = "annoop.sort.samples";
  public static final String SAMPLED_BYTES = "annoop.sort.input-bytes";
  public static final String SAMPLED_REDUCERS = "annoop.sort.reducers";
  public static final String SPLIT_POINTS = "annoop.sort.split-points";

  public static final String QUOTE = "annoop.output.quote";

  // Text.
  public static final String DELIMITER = "annoop.output.delimiter";
  public static final String LINE_END = "annoop.output.line-end";
  public static final String HEADER_PREFIX = "annoop.output.header.";
  public static final String OPTION_PREFIX = "annoop.option.";
  public static final String SHIPPED_PREFIX = "annoop.shipped.";

  // Hadoop's own keys whose values are often control characters. See ConfText.protect.
  public static final String RECORD_DELIMITER = "textinputformat.record.delimiter";
  public static final String KEY_VALUE_SEPARATOR =
      "mapreduce.input.keyvaluelinerecordreader.key.value.separator";
  public static final String TEXT_SEPARATOR = "mapreduce.output.textoutputformat.separator";

  /** The counter group of Annoop's own counters. */
  public static final String COUNTERS = "Annoop";

  /** Hadoop's generic command-line options. Each takes a value. */
  public static final List<String> HADOOP_OPTIONS =
      Collections.unmodifiableList(
          Arrays.asList("-D", "-conf", "-fs", "-jt", "-files", "-archives", "-libjars"));

  /** Finds the keys that name the formats of {@code MultipleOutputs}. */
  public static final String NAMED_OUTPUT_FORMATS =
      "^mapreduce\\.multipleoutputs\\.namedOutput\\..*\\.format$";

  public static final String MAPRED_NAMED_OUTPUT_FORMATS = "^mo\\.namedOutput\\..*\\.format$";

  private Keys() {}
}
