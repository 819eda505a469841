package dev.annoop.runtime.internal.plan;

import static java.util.stream.Collectors.toList;

import dev.annoop.CacheFile;
import dev.annoop.Param;
import dev.annoop.SideOutput;
import dev.annoop.runtime.internal.fault.Refusal;
import dev.annoop.runtime.internal.hadoop.Settings;
import dev.annoop.runtime.internal.spec.Draft;
import dev.annoop.runtime.internal.spec.FieldSpec;
import dev.annoop.runtime.internal.spec.InputSpec;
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

/**
 * Refuses a job in which a field would stay unset because Hadoop, and not Annoop, creates its
 * class.
 */
final class FieldChecks {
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

  /** Takes the names of the options that have a value. */
  static void check(Draft draft, Set<String> sent, Configuration conf) throws Refusal {
    Set<String> arriving = new HashSet<>();
    for (InputSpec.Builder input : draft.inputs) {
      if (draft.namesInputs()) {
        checkClass(input.mapper, MRJobConfig.MAP_CLASS_ATTR, draft, sent, arriving);
      }
    }
    for (Map.Entry<String, String> setting :
        conf.getValByRegex("^mapreduce\\..*(class|mappers)").entrySet()) {
      for (String name : setting.getValue().split("[,;]", -1)) {
        Class<?> type =
            CLASS_NAME.matcher(name).matches() && Settings.isSetByUser(conf, setting.getKey())
                ? conf.getClassByNameOrNull(name)
                : null;
        if (type != null) {
          checkClass(type, setting.getKey(), draft, sent, arriving);
        }
      }
    }
    for (FieldSpec field : draft.fields) {
      if (sent.contains(field.option.name) && !arriving.contains(field.option.name)) {
        throw new Refusal(
            "No class that this job runs has the field of "
                + field.option.flag()
                + ", since its settings have replaced "
                + field.owner.getName()
                + ".");
      }
    }
  }

  private static void checkClass(
      Class<?> type, String key, Draft draft, Set<String> sent, Set<String> arriving)
      throws Refusal {
    checkSideOutputs(type, key, draft);
    List<FieldSpec> own =
        draft.fields.stream().filter(field -> field.owner.isAssignableFrom(type)).collect(toList());
    if (own.isEmpty()) {
      checkNeedsNoOption(type);
    }
    for (FieldSpec field : own) {
      if (sent.contains(field.option.name) && !FILLED.contains(key)) {
        throw new Refusal(
            "Hadoop itself creates "
                + type.getName()
                + " as "
                + key
                + ", so "
                + field.option.flag()
                + " would not reach it. Pass the value with -D, and read it from the"
                + " configuration.");
      }
      arriving.add(field.option.name);
    }
  }

  private static void checkSideOutputs(Class<?> type, String key, Draft draft) throws Refusal {
    boolean declared =
        draft.outputFields.stream().anyMatch(field -> field.owner.isAssignableFrom(type));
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
    return new Refusal(
        "Nothing would fill "
            + field.getDeclaringClass().getName()
            + "."
            + field.getName()
            + ", since only this job's settings name that class. Name it in @MapReduceJob.");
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
