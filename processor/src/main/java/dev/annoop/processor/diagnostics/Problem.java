package dev.annoop.processor.diagnostics;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.Locale;

/** Every compile error that Annoop reports. Each message says what is wrong, then what to do. */
public enum Problem {
  // Pairing.
  NO_MAPPER(
      "%s has no mapper. Name one with @MapReduceJob(mapper = ...), nest one in it, or add"
          + " %sMapper."),
  AMBIGUOUS("%s holds several classes that could be the %s: %s. Say which with @MapReduceJob."),
  UNUSED_REDUCER(
      "%s is annotated, but no job uses it. Put a concrete XMapper beside an XReducer, or name both"
          + " in @MapReduceJob."),
  MISSING_REDUCER(
      "%s finds no reducer, while no job uses %s. Name it with @MapReduceJob(reducer = ...), or say"
          + " reducers = 0 for a map-only job or reducer = Reducer.class for a plain sort."),
  INHERITED_JOB(
      "%s extends %s, but does not inherit that job's %s. Name one in a @MapReduceJob of its"
          + " own%s."),
  LATE_CLASS(
      "Another processor generated a class of this job after %s was written. Name that class in"
          + " @MapReduceJob."),
  DUPLICATE_JOB("%s and %s both make the %s. Rename one of them."),
  DRIVER_EXISTS(
      "%s already exists, so it cannot be generated. Rename or delete it; if an earlier build"
          + " generated it, rebuild from clean."),
  UNRESOLVED("%s depends on %s, which cannot be resolved. Add it to the class path."),

  // Classes.
  WRONG_ROLE("%s cannot be the %s, because it is not a %s. Use a class that is."),
  NOT_INSTANTIABLE("Hadoop cannot create %s: %s."),
  NOT_ACCESSIBLE("The driver in package '%s' cannot see %s. Widen its access."),
  UNBOUND_TYPE(
      "The classes that %s emits are unknown, because %s. Extend it with concrete type arguments."),
  OVERLOAD(
      "%s does not override Hadoop's %s, so it would never be called. Make it %s, and add"
          + " @Override."),

  // Types.
  TYPE_MISMATCH("%s emits %s %ss, but %s takes %s. Change one of the two."),
  NEEDS_INPUT_FORMAT(
      "%s takes <%s, %s>, but lines come as <Long, String> or <LongWritable, Text>. Take those, add"
          + " @InputRows for a file of rows or @WholeFile for whole files, or name an inputFormat"
          + " in @MapReduceJob."),
  COMBINER_TYPES(
      "The combiner %s turns %s %ss into %s. Hadoop may run it any number of times, so it must emit"
          + " what it takes."),
  IDENTITY_MISMATCH("%s inherits the %s that passes %s %ss through, but declares %s. Override it."),
  NOT_SERIALIZABLE(
      "Hadoop cannot serialise the %s type %s. Use a @Row, a plain type such as String, or a"
          + " Writable, or set io.serializations in a @Configure method."),
  NOT_COMPARABLE,
  NO_HASH_CODE,
  SPLIT_GROUPS,
  GROUPED_ROW,
  NO_TO_STRING(
      "%s has no toString(), so the output would hold text such as Foo@1b6d3586. Add one, emit a"
          + " List in place of an array, or name an outputFormat."),

  // Annotations.
  MISPLACED("@%s has no effect here. Put it %s."),
  DISAGREEMENT("%s and %s have different @%s annotations. Keep one, or make them equal."),
  CONFLICT("%s cannot be used with %s. Remove one of the two."),
  WHOLE_FILE_TYPES(
      "%s takes <%s, %s>. Under @WholeFile, take a String, Text or NullWritable key, and a String,"
          + " Text, byte[] or BytesWritable value."),
  OWN_SPLITS(
      "%s makes its own splits or listing, so @%s cannot work. Remove it, or use a format that only"
          + " supplies a reader."),
  MULTIPLE_OUTPUTS(
      "%s has a MultipleOutputs field, and a mapper for each file would create the same output"
          + " twice. Set mapperPerFile = false."),
  BAD_SIZE("'%s' is not a size from 1 byte to %s. Write one such as 512k or 64m."),
  BAD_GLOB("%s Correct it, or escape the character with a backslash."),
  BAD_REGEX("'%s' is not a valid regular expression: %s. Correct it."),
  BAD_CHARSET("'%s' is not a charset. Use one such as UTF-8, GBK or windows-1252, or raw."),
  BAD_COUNT("%s cannot be %d. Use a number from %s, or leave it out."),
  BAD_DELIMITER("The %s."),
  BAD_NAME("'%s' cannot be typed as a job's name. Use one without spaces or a leading dash."),
  HEADER_WIDTH(
      "The header has %d names, but each row has %d fields. Give one name for each, or emit a List"
          + " for several fields."),

  // Rows.
  BAD_ROW("%s cannot be a row, because %s."),
  ROW_FIELD_TYPE(
      "A row cannot hold the field %s of type %s. Use a primitive, a box, byte[], an enum, %s, a"
          + " @Row, or a List or Map<String, ...> of those."),
  RECURSIVE_ROW(
      "The field %s puts %s inside itself, which no schema can describe. Refer to it by an id."),
  SAME_COLUMN(
      "The fields %s and %s are one column, since names match in any case and without spaces, _ and"
          + " -. Rename one, or change its @Column(name = ...)."),
  BAD_COLUMN("The column %s %s."),
  ROW_TYPES(
      "%s %s <%s, %s>, but @%s needs NullWritable and a @Row. Mark the value's class with @Row, or"
          + " change the types."),
  NESTED_ROW,
  NO_SCALE,
  MISSING_MODULE("%s is in a module of its own. Add the dependency %s."),
  SORT_FIELD,
  ROW_IN_SEQUENCE_FILE(
      "A SequenceFile cannot hold %s, since no other program could read it. Use"
          + " @OutputRows(RowFormat.AVRO), or emit a Writable."),

  // Aggregates.
  AGGREGATE_FIELD("%s is made from the field '%s', which %s lacks. %s one of %s."),
  AGGREGATE_TYPE("@%s cannot take %s, which is of type %s. Name %s."),
  RESULT_TYPE("%s cannot hold %s. %s."),

  // Several inputs, outputs and steps.
  MAPPERS_DIFFER("%s emits %s %ss, but %s emits %s. Make them emit the same%s."),
  SAME_MAPPER(
      "A mapper is named twice, and its inputs would share one option. Name a subclass for the"
          + " second."),
  JOIN_SIDES("%s joins %s with %s, but %s. %s."),
  PARTITION_FIELD("%s cannot be partitioned by '%s', which %s."),
  MERGE_FIELD("%s cannot be merged, because %s."),
  OUTPUT_CLASH("The side output _%s %s. Rename the field."),
  BAD_WORKFLOW("%s cannot be a workflow, because %s."),

  // Members.
  FIELD_MODIFIER("The field %s cannot be filled, because it is %s. Remove that modifier."),
  FIELD_TYPE("@%s cannot fill a field of type %s. Use %s."),
  OPTION_CLASH("The option --%s %s. Rename the %s."),
  BAD_CONFIGURE(
      "The driver cannot call %s. Make it static, not private, with one parameter of type Job.");

  private final String format;

  /** The message comes from a rule that the runtime checks too. */
  Problem() {
    this("%s");
  }

  Problem(String format) {
    this.format = format;
  }

  /** The word to search the docs for, such as {@code AnnoopNoMapper} for {@link #NO_MAPPER}. */
  public String tag() {
    return Arrays.stream(name().split("_"))
        .map(word -> word.charAt(0) + word.substring(1).toLowerCase(Locale.ROOT))
        .collect(joining("", "Annoop", ""));
  }

  public Finding at(Place place, Object... details) {
    return saying(place, String.format(Locale.ROOT, format, details));
  }

  public Finding saying(Place place, String message) {
    return new Finding(place, "[" + tag() + "] " + message);
  }
}
