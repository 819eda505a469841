package dev.annoop.processor.diagnostics;

import java.util.Locale;

/** Every compile error that Annoop reports. Each message says what is wrong, then what to do. */
public enum Problem {
  // Pairing.
  NO_MAPPER(
      "NoMapper",
      "%s has no mapper. Name one with @MapReduceJob(mapper = ...), nest one in it, or add"
          + " %sMapper."),
  AMBIGUOUS(
      "Ambiguous",
      "%s holds several classes that could be the %s: %s. Say which with @MapReduceJob."),
  UNUSED_REDUCER(
      "UnusedReducer",
      "%s is annotated, but no job uses it. Put a concrete XMapper beside an XReducer, or name both"
          + " in @MapReduceJob."),
  MISSING_REDUCER(
      "MissingReducer",
      "%s finds no reducer, while no job uses %s. Name it with @MapReduceJob(reducer = ...), or say"
          + " reducers = 0 for a map-only job or reducer = Reducer.class for a plain sort."),
  INHERITED_JOB(
      "InheritedJob",
      "%s extends %s, but does not inherit that job's %s. Name one in a @MapReduceJob of its"
          + " own%s."),
  LATE_CLASS(
      "LateClass",
      "Another processor generated a class of this job after %s was written. Name that class in"
          + " @MapReduceJob."),
  DUPLICATE_JOB("DuplicateJob", "%s and %s both make the %s. Rename one of them."),
  DRIVER_EXISTS(
      "DriverExists",
      "%s already exists, so it cannot be generated. Rename or delete it; if an earlier build"
          + " generated it, rebuild from clean."),
  UNRESOLVED("Unresolved", "%s depends on %s, which cannot be resolved. Add it to the class path."),

  // Classes.
  WRONG_ROLE("WrongRole", "%s cannot be the %s, because it is not a %s. Use a class that is."),
  NOT_INSTANTIABLE("NotInstantiable", "Hadoop cannot create %s: %s."),
  NOT_ACCESSIBLE("NotAccessible", "The driver in package '%s' cannot see %s. Widen its access."),
  UNBOUND_TYPE(
      "UnboundType",
      "The classes that %s emits are unknown, because %s. Extend it with concrete type arguments."),
  OVERLOAD(
      "Overload",
      "%s does not override Hadoop's %s, so it would never be called. Make it %s, and add"
          + " @Override."),

  // Types.
  TYPE_MISMATCH("TypeMismatch", "%s emits %s %ss, but %s takes %s. Change one of the two."),
  NEEDS_INPUT_FORMAT(
      "NeedsInputFormat",
      "%s takes <%s, %s>, but lines come as <Long, String> or <LongWritable, Text>. Take those, add"
          + " @InputRows for a file of rows or @WholeFile for whole files, or name an inputFormat"
          + " in @MapReduceJob."),
  COMBINER_TYPES(
      "CombinerTypes",
      "The combiner %s turns %s %ss into %s. Hadoop may run it any number of times, so it must emit"
          + " what it takes."),
  IDENTITY_MISMATCH(
      "IdentityMismatch",
      "%s inherits the %s that passes %s %ss through, but declares %s. Override it."),
  NOT_SERIALIZABLE(
      "NotSerializable",
      "Hadoop cannot serialise the %s type %s. Use a @Row, a plain type such as String, or a"
          + " Writable, or set io.serializations in a @Configure method."),
  NOT_COMPARABLE("NotComparable"),
  NO_HASH_CODE("NoHashCode"),
  SPLIT_GROUPS("SplitGroups"),
  GROUPED_ROW("GroupedRow"),
  NO_TO_STRING(
      "NoToString",
      "%s has no toString(), so the output would hold text such as Foo@1b6d3586. Add one, emit a"
          + " List in place of an array, or name an outputFormat."),

  // Annotations.
  MISPLACED("Misplaced", "@%s has no effect here. Put it %s."),
  DISAGREEMENT(
      "Disagreement", "%s and %s have different @%s annotations. Keep one, or make them equal."),
  CONFLICT("Conflict", "%s cannot be used with %s. Remove one of the two."),
  WHOLE_FILE_TYPES(
      "WholeFileTypes",
      "%s takes <%s, %s>. Under @WholeFile, take a String, Text or NullWritable key, and a String,"
          + " Text, byte[] or BytesWritable value."),
  OWN_SPLITS(
      "OwnSplits",
      "%s makes its own splits or listing, so @%s cannot work. Remove it, or use a format that only"
          + " supplies a reader."),
  MULTIPLE_OUTPUTS(
      "MultipleOutputs",
      "%s has a MultipleOutputs field, and a mapper for each file would create the same output"
          + " twice. Set mapperPerFile = false."),
  BAD_SIZE("BadSize", "'%s' is not a size from 1 byte to %s. Write one such as 512k or 64m."),
  BAD_GLOB("BadGlob", "%s Correct it, or escape the character with a backslash."),
  BAD_REGEX("BadRegex", "'%s' is not a valid regular expression: %s. Correct it."),
  BAD_CHARSET(
      "BadCharset", "'%s' is not a charset. Use one such as UTF-8, GBK or windows-1252, or raw."),
  BAD_COUNT("BadCount", "%s cannot be %d. Use a number from %s, or leave it out."),
  BAD_DELIMITER("BadDelimiter", "The %s."),
  BAD_NAME(
      "BadName", "'%s' cannot be typed as a job's name. Use one without spaces or a leading dash."),
  HEADER_WIDTH(
      "HeaderWidth",
      "The header has %d names, but each row has %d fields. Give one name for each, or emit a List"
          + " for several fields."),

  // Rows.
  BAD_ROW("BadRow", "%s cannot be a row, because %s."),
  ROW_FIELD_TYPE(
      "RowFieldType",
      "A row cannot hold the field %s of type %s. Use a primitive, a box, byte[], an enum, %s, a"
          + " @Row, or a List or Map<String, ...> of those."),
  RECURSIVE_ROW(
      "RecursiveRow",
      "The field %s puts %s inside itself, which no schema can describe. Refer to it by an id."),
  SAME_COLUMN(
      "SameColumn",
      "The fields %s and %s are one column, since names match in any case and without spaces, _ and"
          + " -. Rename one, or change its @Column(name = ...)."),
  BAD_COLUMN("BadColumn", "The column %s %s."),
  ROW_TYPES(
      "RowTypes",
      "%s %s <%s, %s>, but @%s needs NullWritable and a @Row. Mark the value's class with @Row, or"
          + " change the types."),
  NESTED_ROW("NestedRow"),
  NO_SCALE("NoScale"),
  MISSING_MODULE("MissingModule", "%s is in a module of its own. Add the dependency %s."),
  SORT_FIELD("SortField"),
  ROW_IN_SEQUENCE_FILE(
      "RowInSequenceFile",
      "A SequenceFile cannot hold %s, since no other program could read it. Use"
          + " @OutputRows(RowFormat.AVRO), or emit a Writable."),

  // Aggregates.
  AGGREGATE_FIELD(
      "AggregateField", "%s is made from the field '%s', which %s lacks. %s one of %s."),
  AGGREGATE_TYPE("AggregateType", "@%s cannot take %s, which is of type %s. Name %s."),
  RESULT_TYPE("ResultType", "%s cannot hold %s. %s."),

  // Several inputs, outputs and steps.
  MAPPERS_DIFFER("MappersDiffer", "%s emits %s %ss, but %s emits %s. Make them emit the same%s."),
  SAME_MAPPER(
      "SameMapper",
      "A mapper is named twice, and its inputs would share one option. Name a subclass for the"
          + " second."),
  JOIN_SIDES("JoinSides", "%s joins %s with %s, but %s. %s."),
  PARTITION_FIELD("PartitionField", "%s cannot be partitioned by '%s', which %s."),
  OUTPUT_CLASH("OutputClash", "The side output _%s %s. Rename the field."),
  BAD_WORKFLOW("BadWorkflow", "%s cannot be a workflow, because %s."),

  // Members.
  FIELD_MODIFIER(
      "FieldModifier", "The field %s cannot be filled, because it is %s. Remove that modifier."),
  FIELD_TYPE("FieldType", "@%s cannot fill a field of type %s. Use %s."),
  OPTION_CLASH("OptionClash", "The option --%s %s. Rename the %s."),
  BAD_CONFIGURE(
      "BadConfigure",
      "The driver cannot call %s. Make it static, not private, with one parameter of type Job.");

  private final String tag;
  private final String format;

  /** The message comes from a rule that the runtime checks too. */
  Problem(String tag) {
    this(tag, "%s");
  }

  Problem(String tag, String format) {
    this.tag = "Annoop" + tag;
    this.format = format;
  }

  /** The word to search the docs for. */
  public String tag() {
    return tag;
  }

  public Finding at(Place place, Object... details) {
    return saying(place, String.format(Locale.ROOT, format, details));
  }

  public Finding saying(Place place, String message) {
    return new Finding(place, "[" + tag + "] " + message);
  }
}
