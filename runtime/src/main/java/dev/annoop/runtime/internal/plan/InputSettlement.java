package dev.annoop.runtime.internal.plan;

import dev.annoop.runtime.internal.fault.Refusal;
import dev.annoop.runtime.internal.hadoop.Classes;
import dev.annoop.runtime.internal.shuffle.StepInputFormat;
import dev.annoop.runtime.internal.spec.Draft;
import dev.annoop.runtime.internal.spec.InputSpec;
import dev.annoop.runtime.internal.spec.Request;
import dev.annoop.runtime.internal.spec.SkipLimit;
import dev.annoop.runtime.internal.spec.StepRecords;
import dev.annoop.runtime.internal.text.TextEncoding;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;

/**
 * Settles a job's inputs. One input's settings meet in Hadoop's keys; several each have their own.
 */
final class InputSettlement {
  /** Starts the source of a value that the site gave, whatever its file is called. */
  private static final String SITE = "the site's ";

  private final Draft draft;
  private final Request request;
  private final Configuration conf;

  InputSettlement(Draft draft, Request request, Configuration conf) {
    this.draft = draft;
    this.request = request;
    this.conf = conf;
  }

  /** Called before {@code -D} and {@code @Configure}, which win over the annotations. */
  static void declare(Draft draft, Configuration conf) throws Refusal {
    for (InputSpec.Builder input : draft.inputs) {
      for (Map.Entry<String, String> entry : keysOf(input).entrySet()) {
        String key = entry.getKey();
        if (!draft.namesInputs()) {
          conf.set(key, entry.getValue());
        } else if (isSetForJob(key, conf)) {
          conf.set(key, conf.getRaw(key), SITE + conf.getPropertySources(key)[0]);
        }
      }
    }
  }

  /** What an input's annotations say, in Hadoop's keys. */
  private static Map<String, String> keysOf(InputSpec.Builder input) throws Refusal {
    Map<String, String> keys = new HashMap<>();
    keys.put(MRJobConfig.MAP_CLASS_ATTR, input.mapper.getName());
    if (input.format != null) {
      keys.put(MRJobConfig.INPUT_FORMAT_CLASS_ATTR, input.format.getName());
    }
    if (input.filter != null) {
      keys.put(FileInputFormat.PATHFILTER_CLASS, input.filter.getName());
    }
    if (input.recursive != null) {
      keys.put(FileInputFormat.INPUT_DIR_RECURSIVE, input.recursive.toString());
    }
    if (input.maxSplitSize != null) {
      keys.put(FileInputFormat.SPLIT_MAXSIZE, Long.toString(build(input).maxSplitSize));
    }
    return keys;
  }

  List<InputSpec> inputs() throws Refusal {
    List<InputSpec> inputs = new ArrayList<>();
    for (InputSpec.Builder declared : draft.inputs) {
      InputSpec.Builder input = settle(declared, draft.namesInputs() ? ownKeys(declared) : conf);
      StepRecords fed = request.step == null ? null : request.step.fed.get(inputs.size());
      if (fed != null) {
        input = reading(fed, input);
      } else if (input.stepOnly) {
        throw new Refusal(
            input.mapper.getName() + " is a @Step, and reads only an earlier step's records.");
      }
      input.index = inputs.size();
      input.among = draft.inputs.size();
      inputs.add(build(input));
    }
    return inputs;
  }

  /** The job's keys with one input's annotations, which win over the site's files only. */
  private Configuration ownKeys(InputSpec.Builder input) throws Refusal {
    if (isSetForJob(MRJobConfig.MAP_CLASS_ATTR, conf)) {
      throw new Refusal(
          "This job has a mapper for each input, so it cannot set "
              + MRJobConfig.MAP_CLASS_ATTR
              + ".");
    }
    Configuration own = Classes.copy(conf);
    keysOf(input)
        .forEach(
            (key, value) -> {
              if (!isSetForJob(key, conf)) {
                own.set(key, value);
              }
            });
    return own;
  }

  private static boolean isSetForJob(String key, Configuration conf) {
    String[] sources = conf.getPropertySources(key);
    return sources != null && !sources[0].startsWith(SITE);
  }

  private InputSpec.Builder settle(InputSpec.Builder declared, Configuration keys) throws Refusal {
    InputSpec.Builder input = declared.copy().adopt(keys);
    input.mapper = keys.getClass(MRJobConfig.MAP_CLASS_ATTR, Mapper.class);
    input.format = keys.getClass(MRJobConfig.INPUT_FORMAT_CLASS_ATTR, null);
    input.include = request.get(Request.INCLUDE).orElse(input.include);
    input.exclude = request.get(Request.EXCLUDE).orElse(input.exclude);
    input.charset = request.get(Request.CHARSET).orElse(input.charset).trim();
    // Without their annotations, the names of three options are free for the job's own fields.
    if (input.combined) {
      request.get(Request.MAX_SPLIT_SIZE).ifPresent(size -> input.maxSplitSize = size);
    }
    input.bareFiles = request.isOn(Request.BARE_FILES);
    input.badFiles = request.get(Request.SKIP_BAD_FILES).orElse(SkipLimit.NONE);
    input.badRecords = request.get(Request.SKIP_BAD_RECORDS).orElse(SkipLimit.NONE);
    input.rows = input.rows == null ? null : input.rows.settled(conf);
    TextEncoding.of(input.charset);
    return input;
  }

  /**
   * Nothing that chooses or parses files applies to records, and no file of them may be skipped.
   */
  private static InputSpec.Builder reading(StepRecords records, InputSpec.Builder files) {
    InputSpec.Builder input = new InputSpec.Builder();
    input.step = records;
    input.bareFiles = true;
    input.format = StepInputFormat.class;
    input.name = files.name;
    input.mapper = files.mapper;
    input.combined = files.combined;
    input.mapperPerFile = files.mapperPerFile;
    input.maxSplitSize = files.maxSplitSize;
    input.charset = files.charset;
    input.badRecords = files.badRecords;
    return input;
  }

  private static InputSpec build(InputSpec.Builder input) throws Refusal {
    try {
      return input.build();
    } catch (IllegalArgumentException badSize) {
      throw new Refusal(String.valueOf(badSize.getMessage()), badSize);
    }
  }
}
