package dev.annoop.runtime.internal.plan.check;

import static java.util.stream.Collectors.toList;

import dev.annoop.CacheFile;
import dev.annoop.Param;
import dev.annoop.SideOutput;
import dev.annoop.runtime.internal.hadoop.HadoopKeys;
import dev.annoop.runtime.internal.job.JobDefinition;
import dev.annoop.runtime.internal.settings.OptionSpec;
import dev.annoop.runtime.internal.spi.Refusal;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.input.MultipleInputs;
import org.apache.hadoop.mapreduce.lib.map.MultithreadedMapper;

/** Refuses a job with a field that would stay unset because Hadoop creates its class. */
public final class FieldChecks {
  private static final Pattern CLASS_NAME = Pattern.compile("[\\p{L}_$][\\p{L}\\p{N}_$.]*");

  /** The keys whose classes Annoop creates. */
  private static final List<String> FILLED =
      Arrays.asList(
          MRJobConfig.MAP_CLASS_ATTR,
          MRJobConfig.COMBINE_CLASS_ATTR,
          MRJobConfig.REDUCE_CLASS_ATTR,
          MultithreadedMapper.MAP_CLASS,
          MultipleInputs.DIR_MAPPERS);

  private FieldChecks() {}

  /**
   * Checks each class that the job will run.
   *
   * @param sent the names of the options that have a value
   */
  public static void check(JobDefinition definition, Set<String> sent, Configuration conf)
      throws Refusal {
    Set<String> arriving = new HashSet<>();
    for (JobDefinition.Input input : definition.inputs) {
      if (definition.namesInputs()) {
        checkClass(input.spec.mapper, MRJobConfig.MAP_CLASS_ATTR, definition, sent, arriving);
      }
    }
    for (Map.Entry<String, String> setting :
        conf.getValByRegex("^mapreduce\\..*(class|mappers)").entrySet()) {
      for (String name : setting.getValue().split("[,;]", -1)) {
        Class<?> type =
            CLASS_NAME.matcher(name).matches() && HadoopKeys.isSetByUser(conf, setting.getKey())
                ? conf.getClassByNameOrNull(name)
                : null;
        if (type != null) {
          checkClass(type, setting.getKey(), definition, sent, arriving);
        }
      }
    }
    for (JobDefinition.Injection<OptionSpec> field : definition.fields) {
      if (sent.contains(field.source.name) && !arriving.contains(field.source.name)) {
        throw Refusal.of(
            "No class that this job runs has the field of %s, since its settings have replaced %s.",
            field.source.flag(), field.owner.getName());
      }
    }
  }

  private static void checkClass(
      Class<?> type, String key, JobDefinition definition, Set<String> sent, Set<String> arriving)
      throws Refusal {
    checkSideOutputs(type, key, definition);
    List<JobDefinition.Injection<OptionSpec>> own =
        definition.fields.stream()
            .filter(field -> field.owner.isAssignableFrom(type))
            .collect(toList());
    if (own.isEmpty()) {
      checkNeedsNoOption(type);
    }
    for (JobDefinition.Injection<OptionSpec> field : own) {
      if (sent.contains(field.source.name) && !FILLED.contains(key)) {
        throw Refusal.of(
            "Hadoop itself creates %s as %s, so %s would not reach it. Pass the value with -D, and"
                + " read it from the configuration.",
            type.getName(), key, field.source.flag());
      }
      arriving.add(field.source.name);
    }
  }

  private static void checkSideOutputs(Class<?> type, String key, JobDefinition definition)
      throws Refusal {
    boolean declared =
        definition.outputFields.stream().anyMatch(field -> field.owner.isAssignableFrom(type));
    if (declared && (!FILLED.contains(key) || key.equals(MRJobConfig.COMBINE_CLASS_ATTR))) {
      throw new Refusal(
          type.getName() + " has a side output, so it cannot be the job's " + key + ".");
    }
    for (Field field : fieldsOf(type)) {
      if (!declared && field.isAnnotationPresent(SideOutput.class)) {
        throw unfilled(field);
      }
    }
  }

  private static List<Field> fieldsOf(Class<?> type) {
    List<Field> fields = new ArrayList<>();
    for (Class<?> owner = type;
        owner != null && !owner.getName().startsWith("org.apache.hadoop.");
        owner = owner.getSuperclass()) {
      Collections.addAll(fields, owner.getDeclaredFields());
    }
    return fields;
  }

  private static Refusal unfilled(Field field) {
    return Refusal.of(
        "Nothing would fill %s.%s, since only this job's settings name that class. Name it in"
            + " @MapReduceJob.",
        field.getDeclaringClass().getName(), field.getName());
  }

  /** A class that only the settings name gets no options. */
  private static void checkNeedsNoOption(Class<?> type) throws Refusal {
    for (Field field : fieldsOf(type)) {
      Param param = field.getAnnotation(Param.class);
      CacheFile file = field.getAnnotation(CacheFile.class);
      if ((param != null && param.required())
          || (file != null && (file.required() || !file.value().isEmpty()))) {
        throw unfilled(field);
      }
    }
  }
}
