package dev.annoop.runtime.driver;

import static java.util.stream.Collectors.toList;

import dev.annoop.CacheFile;
import dev.annoop.Param;
import dev.annoop.runtime.common.Classes;
import dev.annoop.runtime.common.ConfText;
import dev.annoop.runtime.common.Keys;
import dev.annoop.runtime.common.Refusal;
import dev.annoop.runtime.common.Serial;
import dev.annoop.runtime.fields.Option;
import dev.annoop.runtime.task.Tasks;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.serializer.WritableSerialization;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Mapper;

/**
 * The compiler's checks, made again on the settled configuration: {@code @Configure}, {@code -D} or
 * a hand-written driver may have set what it could not see.
 */
final class JobChecks {
  private static final Pattern CLASS_NAME = Pattern.compile("[\\p{L}_$][\\p{L}\\p{N}_$.]*");

  private final JobSpec spec;
  private final Job job;
  private final Configuration conf;

  JobChecks(JobSpec spec, Job job) {
    this.spec = spec;
    this.job = job;
    this.conf = job.getConfiguration();
  }

  void checkShuffle() throws IOException {
    Class<?> key = job.getMapOutputKeyClass();
    checkShuffled(key);
    checkShuffled(job.getMapOutputValueClass());
    if (conf.get(MRJobConfig.KEY_COMPARATOR) == null
        && !WritableComparable.class.isAssignableFrom(key)) {
      throw new Refusal(
          "Hadoop cannot sort keys of "
              + key.getName()
              + ". Implement WritableComparable, or name a sortComparator.");
    }
    String partitioner = conf.get(MRJobConfig.PARTITIONER_CLASS_ATTR);
    if (spec.totalOrder && partitioner != null) {
      throw new Refusal(
          "@TotalOrder brings its own partitioner, so the job cannot use " + partitioner + ".");
    }
    if (spec.totalOrder || job.getNumReduceTasks() == 1) {
      return;
    }
    boolean hashed =
        partitioner == null || partitioner.matches("org\\.apache\\.hadoop\\..*\\.HashPartitioner");
    if (hashed && !Classes.overrides(key, "hashCode")) {
      throw new Refusal(
          key.getName()
              + " has no hashCode(), so equal keys would reach different reducers. Add one, or use"
              + " one reducer.");
    }
    if (partitioner == null && conf.get(MRJobConfig.GROUP_COMPARATOR_CLASS) != null) {
      throw new Refusal(
          "The job has a grouping comparator but no partitioner, so the keys of one group may reach"
              + " different reducers. Name one; HashPartitioner if the key's hashCode() goes by the"
              + " group.");
    }
  }

  private void checkShuffled(Class<?> type) throws Refusal {
    if (Serial.check(conf, type).getClass() == WritableSerialization.class
        && (Modifier.isAbstract(type.getModifiers())
            || Arrays.stream(type.getDeclaredConstructors())
                .noneMatch(constructor -> constructor.getParameterCount() == 0))) {
      throw new Refusal(
          "Hadoop cannot create "
              + type.getName()
              + " to read the shuffle into. Use a concrete class with a constructor without"
              + " parameters.");
    }
  }

  /** For a job that is map-only because it has no reducer. */
  void checkNothingNeedsShuffle() throws Refusal {
    for (String key :
        Arrays.asList(
            MRJobConfig.COMBINE_CLASS_ATTR,
            MRJobConfig.PARTITIONER_CLASS_ATTR,
            MRJobConfig.KEY_COMPARATOR,
            MRJobConfig.GROUP_COMPARATOR_CLASS)) {
      if (conf.get(key) != null) {
        throw new Refusal(
            "The job has no reducer, so "
                + conf.get(key)
                + " would never run. Remove it, or give the job a reducer or a number of"
                + " reducers.");
      }
    }
  }

  /** Checks that the mapper's own {@code map} method takes lines, if it is to get them. */
  void checkMapperTakesLines() throws Refusal {
    String format = conf.get(Keys.INPUT_FORMAT);
    if (!format.matches("org\\.apache\\.hadoop\\..*\\.(KeyValue)?TextInputFormat")
        || conf.get(Keys.WHOLE_FILE_LIMIT) != null) {
      return;
    }
    Class<?> key = format.contains("KeyValue") ? Text.class : LongWritable.class;
    Class<?> mapper = conf.getClass(MRJobConfig.MAP_CLASS_ATTR, Mapper.class);
    for (Class<?> owner = mapper; owner != null; owner = owner.getSuperclass()) {
      List<Class<?>[]> maps =
          Arrays.stream(owner.getDeclaredMethods())
              .filter(
                  method ->
                      method.getName().equals("map")
                          && !method.isBridge()
                          && method.getParameterCount() > 2)
              .map(Method::getParameterTypes)
              .collect(toList());
      if (maps.stream()
          .anyMatch(
              takes -> takes[0].isAssignableFrom(key) && takes[1].isAssignableFrom(Text.class))) {
        return;
      }
      // A bridge shows that one of them is an override, and no helper.
      if (!maps.isEmpty()
          && Arrays.stream(owner.getDeclaredMethods())
              .anyMatch(method -> method.isBridge() && method.getName().equals("map"))) {
        throw new Refusal(
            mapper.getName()
                + " takes <"
                + maps.get(0)[0].getSimpleName()
                + ", "
                + maps.get(0)[1].getSimpleName()
                + ">, but lines come as <"
                + key.getSimpleName()
                + ", Text>. Take those, or set an input format.");
      }
    }
  }

  /** Refuses a value that would not reach every field that it is meant for. */
  void checkFieldsAreFilled() throws Refusal {
    List<Option<?>> sent =
        spec.fields.options().stream().filter(option -> option.isSent(conf)).collect(toList());
    Map<String, List<Class<?>>> named = namedClasses();
    for (List<Class<?>> types : named.values()) {
      for (Class<?> type : types) {
        checkNeedsNoOption(type);
      }
    }
    for (Option<?> option : sent) {
      boolean filled = false;
      for (Map.Entry<String, List<Class<?>>> setting : named.entrySet()) {
        for (Class<?> type : setting.getValue()) {
          if (spec.fields.owners(option).stream()
              .noneMatch(owner -> owner.isAssignableFrom(type))) {
            continue;
          }
          if (!Tasks.FILLED.contains(setting.getKey())) {
            throw new Refusal(
                "Hadoop itself creates "
                    + type.getName()
                    + " as "
                    + setting.getKey()
                    + ", so "
                    + option.flag()
                    + " would not reach it. Pass the value with -D, and read it from the"
                    + " configuration.");
          }
          filled = true;
        }
      }
      if (!filled) {
        throw new Refusal(
            "No class that this job runs has the field of "
                + option.flag()
                + ", since its settings have replaced "
                + spec.fields.owners(option).get(0).getName()
                + ".");
      }
    }
  }

  /** A class that only the settings name gets no options. */
  private void checkNeedsNoOption(Class<?> type) throws Refusal {
    if (spec.fields.options().stream()
        .flatMap(option -> spec.fields.owners(option).stream())
        .anyMatch(owner -> owner.isAssignableFrom(type))) {
      return;
    }
    for (Class<?> owner = type;
        owner != null && !owner.getName().startsWith("org.apache.hadoop.");
        owner = owner.getSuperclass()) {
      for (Field field : owner.getDeclaredFields()) {
        Param param = field.getAnnotation(Param.class);
        CacheFile file = field.getAnnotation(CacheFile.class);
        if ((param != null && param.required())
            || (file != null && (file.required() || !file.value().isEmpty()))) {
          throw new Refusal(
              "Nothing would fill "
                  + owner.getName()
                  + "."
                  + field.getName()
                  + ", since only this job's settings name that class. Name it in @MapReduceJob.");
        }
      }
    }
  }

  /** The classes that each of Hadoop's settings names. */
  private Map<String, List<Class<?>>> namedClasses() {
    Map<String, List<Class<?>>> named = new TreeMap<>();
    conf.getValByRegex("^mapreduce\\..*(class|mappers)|^chain\\..*class|^mapred\\.partitioner")
        .forEach(
            (key, value) -> {
              for (String name : value.split("[,;]", -1)) {
                Class<?> type =
                    CLASS_NAME.matcher(name).matches() && ConfText.isSetByUser(conf, key)
                        ? conf.getClassByNameOrNull(name)
                        : null;
                if (type != null) {
                  named.computeIfAbsent(key, unused -> new ArrayList<>()).add(type);
                }
              }
            });
    return named;
  }

  /** Hadoop would write such a value to job.xml, and then fail to read it back. */
  void checkWritable() throws Refusal {
    for (Map.Entry<String, String> entry : conf) {
      if (!ConfText.fitsXml(entry.getValue())) {
        throw new Refusal(
            "The value of "
                + entry.getKey()
                + " holds a control character, which Hadoop cannot pass to tasks. Use a @Param"
                + " field.");
      }
    }
  }
}
