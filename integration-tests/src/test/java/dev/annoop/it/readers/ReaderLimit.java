package dev.annoop.it.readers;

import static dev.annoop.RowFormat.AVRO;
import static dev.annoop.RowFormat.CSV;
import static dev.annoop.RowFormat.JSON;
import static dev.annoop.RowFormat.ORC;
import static dev.annoop.RowFormat.PARQUET;
import static dev.annoop.RowFormat.TSV;
import static dev.annoop.harness.Engine.DUCKDB;
import static dev.annoop.harness.Engine.HIVE;
import static dev.annoop.harness.Engine.PYARROW;
import static dev.annoop.harness.Engine.SPARK_3;
import static dev.annoop.harness.Engine.SPARK_4;

import dev.annoop.RowFormat;
import dev.annoop.harness.Engine;
import dev.annoop.harness.Samples;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * What a reader cannot do with a type, whoever has written the file. The test expects just that
 * much, so a limit that no longer holds fails it too.
 *
 * @param types a pattern for names of {@link FieldType}, with a stage after them if only one has
 *     the limit
 * @param detail a part of the reader's message, or a pattern for the values that are affected
 */
record ReaderLimit(
    Set<Engine> engines, Set<RowFormat> formats, String types, Effect effect, String detail) {
  enum Effect {
    /** The table cannot be declared or read. */
    FAILS,
    /** The reader lacks the type, and gives the stored number. */
    COUNTS,
    /** It gives other values for some. */
    CHANGES,
    /** It reads them, but its filters do not find them. */
    MISSES
  }

  private static final Set<Engine> SPARKS = Set.of(SPARK_3, SPARK_4);
  private static final String TIMES = "TIME|DATE_TIME.*|INSTANT.*";

  private static final List<ReaderLimit> ALL =
      List.of(
          // Hive and Spark have no type for a time of day.
          fails(Set.of(HIVE), Set.of(PARQUET), "TIME", "leaves out the column"),
          fails(Set.of(SPARK_3), Set.of(PARQUET), "TIME", "Illegal Parquet type"),
          fails(Set.of(SPARK_4), Set.of(PARQUET, AVRO), "TIME", "UNSUPPORTED_TIME_TYPE"),
          new ReaderLimit(Set.of(SPARK_3), Set.of(AVRO), "TIME|.*_NANOS", Effect.COUNTS, ""),
          // Of Avro's times, Hive knows only those in milliseconds.
          new ReaderLimit(Set.of(HIVE), Set.of(AVRO), TIMES, Effect.COUNTS, ""),
          // Spark's times have microseconds, and so have DuckDB's with a zone.
          fails(SPARKS, Set.of(PARQUET), ".*_NANOS", "Illegal Parquet type"),
          fails(Set.of(SPARK_4), Set.of(AVRO), ".*_NANOS", "Nanosecond-precision"),
          changes(SPARKS, Set.of(ORC), ".*_NANOS", ".*"),
          changes(Set.of(DUCKDB), Set.of(PARQUET), "INSTANT_NANOS", ".*"),
          // pyarrow reads ORC's times as nanoseconds, which last from 1677 to 2262.
          changes(Set.of(PYARROW), Set.of(ORC), ".*_FAR", ".*"),
          // ORC's library puts dates through the calendar that lacks ten days of 1582.
          changes(SPARKS, Set.of(ORC), "DATE_IN_1582", "1582-10-10"),
          misses(Set.of(HIVE), Set.of(ORC), "DATE_IN_1582", ".*"),
          // Where a folder has one file, Hive prunes stripes by bounds that leave NaN out. It does
          // so in its own files too.
          misses(Set.of(HIVE), Set.of(ORC), ".*_NOT_FINITE merged", "NaN"),
          // Spark prunes ORC wrongly by times at the start of the year 1, in its own files too.
          misses(SPARKS, Set.of(ORC), ".*_FAR", "0001-.*"),
          // To pyarrow, NaN is neither equal to any value nor greater.
          misses(Set.of(PYARROW), Set.of(CSV, TSV, PARQUET, ORC), ".*_NOT_FINITE", "NaN"),
          // JSON has no such numbers, so they are strings, which pyarrow takes for nothing else.
          fails(Set.of(PYARROW), Set.of(JSON), ".*_NOT_FINITE", "changed from"),
          // DuckDB and Hive read JSON's fractions as doubles, so schema refuses them for Hive.
          fails(Set.of(HIVE), Set.of(JSON), "DECIMAL_38", "rounds JSON's fractions"),
          fails(Set.of(DUCKDB), Set.of(JSON), "DECIMAL_38", "Failed to cast"),
          // Spark takes "" for null, unless null has a text of its own.
          changes(SPARKS, Set.of(CSV, TSV), ".*_EMPTY", "''|\\[]"),
          // Hive starts a row at each line end, so schema refuses such files.
          fails(Set.of(HIVE), Set.of(CSV, TSV), "STRING_CONTROL", "a cell has a line break"));

  private static ReaderLimit fails(
      Set<Engine> engines, Set<RowFormat> formats, String types, String message) {
    return new ReaderLimit(engines, formats, types, Effect.FAILS, message);
  }

  private static ReaderLimit changes(
      Set<Engine> engines, Set<RowFormat> formats, String types, String values) {
    return new ReaderLimit(engines, formats, types, Effect.CHANGES, values);
  }

  private static ReaderLimit misses(
      Set<Engine> engines, Set<RowFormat> formats, String types, String values) {
    return new ReaderLimit(engines, formats, types, Effect.MISSES, values);
  }

  /** DuckDB needs an extension for Avro and has none for ORC, and pyarrow has no Avro. */
  static boolean reads(Engine engine, RowFormat format) {
    return !(engine == DUCKDB && (format == AVRO || format == ORC))
        && !(engine == PYARROW && format == AVRO);
  }

  /** The {@link #detail} of the limit with this effect, or null if there is none. */
  static String detail(Engine engine, EdgeTable table, Effect effect) {
    return ALL.stream()
        .filter(limit -> limit.effect == effect && limit.engines.contains(engine))
        .filter(limit -> limit.formats.contains(table.format()))
        .filter(
            limit -> (table.type() + " " + table.stage()).matches("(" + limit.types + ")( .*)?"))
        .map(ReaderLimit::detail)
        .findFirst()
        .orElse(null);
  }

  /** The ids of the values that the limit with this effect is about. */
  static Set<Integer> ids(Engine engine, EdgeTable table, Effect effect) {
    String pattern = detail(engine, table, effect);
    List<Object> values = table.type().values;
    return new TreeSet<>(
        IntStream.range(0, pattern == null ? 0 : values.size())
            .filter(id -> Samples.show(values.get(id)).matches(pattern))
            .boxed()
            .toList());
  }
}
