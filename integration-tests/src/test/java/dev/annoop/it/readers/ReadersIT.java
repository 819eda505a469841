package dev.annoop.it.readers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.annoop.RowFormat;
import dev.annoop.harness.Engine;
import dev.annoop.harness.Samples;
import dev.annoop.harness.ToolRun;
import dev.annoop.internal.RowRules;
import dev.annoop.it.readers.ReaderLimit.Effect;
import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.spi.row.Kind;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Each real reader reads and filters each {@link FieldType}, flat and nested, in each format, as
 * jobs have written it and as {@code compact} has merged it. {@link ReaderLimit} has the
 * exceptions. {@code -Dreaders='HIVE ORC .*'} runs only the cases whose names match.
 */
@Tag("readers")
class ReadersIT {
  private static final List<String> STAGES = List.of("written", "merged");
  private static final String CHOSEN = System.getProperty("readers", ".*");

  @TempDir static Path dir;

  private record Case(Engine engine, RowFormat format, FieldType type, String stage) {
    EdgeTable table() {
      return new EdgeTable(dir, stage, format, type);
    }

    String name() {
      return engine + " " + format + " " + type + " " + stage;
    }
  }

  private static Stream<Case> cases() {
    List<Case> cases = new ArrayList<>();
    for (Engine engine : EnumSet.complementOf(EnumSet.of(Engine.SPARK_ICEBERG))) {
      for (RowFormat format : RowFormat.values()) {
        for (FieldType type : FieldType.values()) {
          STAGES.forEach(stage -> cases.add(new Case(engine, format, type, stage)));
        }
      }
    }
    return cases.stream()
        .filter(each -> ReaderLimit.reads(each.engine, each.format) && each.name().matches(CHOSEN));
  }

  private static List<EdgeTable> tables(String stage) {
    return cases()
        .map(each -> new EdgeTable(dir, stage, each.format, each.type))
        .distinct()
        .toList();
  }

  @BeforeAll
  static void writeAndMerge() throws Exception {
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader classes = EdgeTable.compileRows(dir)) {
      Thread.currentThread().setContextClassLoader(classes);
      for (EdgeTable table : tables("written")) {
        table.write(classes);
      }
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
    FileUtils.copyDirectory(dir.resolve("written").toFile(), dir.resolve("merged").toFile());
    ToolRun.of("compact", "--header=true", "--min-age=0", dir.resolve("merged")).printed();
  }

  /** Text with a zero byte could be UTF-16, whose files are not merged. */
  @Test
  void theFilesAreMerged() {
    assertThat(tables("merged"))
        .filteredOn(table -> table.isNested() || table.type() != FieldType.STRING_CONTROL)
        .allSatisfy(
            table ->
                assertThat(
                        table.folder().toFile().list((folder, name) -> !FileNames.isHidden(name)))
                    .hasSize(1));
  }

  @Test
  void noKindOfFieldIsLeftOut() {
    assertThat(Stream.of(FieldType.values()).map(FieldType::name))
        .containsAll(
            Stream.of(Kind.values())
                .filter(kind -> !kind.isNested())
                .map(kind -> kind.name().replace("DECIMAL", "DECIMAL_38"))
                .toList());
  }

  @TestFactory
  Stream<DynamicTest> eachReaderReadsAndFiltersEachType() {
    return cases()
        .map(
            each ->
                dynamicTest(
                    each.name(),
                    () -> {
                      try {
                        check(each.engine, each.table());
                      } catch (Engine.Failure | AssertionError e) {
                        // Maven's report has only a dynamic test's number.
                        throw new AssertionError(each.name() + ": " + e.getMessage(), e);
                      }
                    }));
  }

  private static void check(Engine engine, EdgeTable table) throws Exception {
    String failure = ReaderLimit.detail(engine, table, Effect.FAILS);
    if (failure != null) {
      assertThatThrownBy(() -> TableReader.of(engine, table).rows()).hasMessageContaining(failure);
      return;
    }
    TableReader reader = TableReader.of(engine, table);
    List<List<Object>> rows = new ArrayList<>(reader.rows());
    rows.sort(Comparator.comparing(row -> Integer.valueOf((String) row.get(0))));
    assertThat(rows).hasSize(table.rows());

    Set<Integer> changed = ReaderLimit.ids(engine, table, Effect.CHANGES);
    Map<Integer, String> misread = misread(engine, table, rows, changed);
    assertThat(misread.keySet()).as("misread rows %s", misread).isEqualTo(changed);
    assertThat(missed(reader, rows, changed))
        .as("the ids that filters get wrong")
        .isEqualTo(ReaderLimit.ids(engine, table, Effect.MISSES));
  }

  /** The rows that are not what was written, by their ids. */
  private static Map<Integer, String> misread(
      Engine engine, EdgeTable table, List<List<Object>> rows, Set<Integer> changed) {
    boolean counts = ReaderLimit.detail(engine, table, Effect.COUNTS) != null;
    // Hive's SerDe for quoted cells has no null, and with no dialect neither has a job's text.
    boolean emptyForNull = engine == Engine.HIVE && !table.isNested();
    Map<Integer, String> misread = new TreeMap<>();
    for (int id = 0; id < table.rows(); id++) {
      boolean isNull = id == table.type().values.size();
      List<Object> row = new ArrayList<>(rows.get(id));
      List<Object> expected = table.row(id, value -> value, Collections::singletonList);
      if (isNull && emptyForNull && "".equals(row.get(1))) {
        row.set(1, null);
      }
      if (isNull && changed.contains(0)) {
        // The column that is never null has the first value here.
        row.set(2, null);
        expected.set(2, null);
      }
      Object read =
          map(row.subList(1, row.size()), table, text -> table.type().read((String) text, counts));
      Object written = map(expected.subList(1, expected.size()), table, value -> value);
      if (!Samples.show(read).equals(Samples.show(written))) {
        misread.put(id, row.toString());
      }
    }
    return misread;
  }

  /** Changes the scalars. JSON has one form for maps and rows, so both become lists there. */
  private static Object map(Object value, EdgeTable table, UnaryOperator<Object> scalar) {
    if (value instanceof Map<?, ?> entries) {
      Map<Object, Object> mapped = new TreeMap<>();
      entries.forEach((key, each) -> mapped.put(key, map(each, table, scalar)));
      return table.format() == RowFormat.JSON ? new ArrayList<>(mapped.values()) : mapped;
    }
    if (value instanceof List<?> elements) {
      return elements.stream().map(each -> map(each, table, scalar)).toList();
    }
    return value == null ? null : scalar.apply(value);
  }

  /**
   * The ids that a filter has wrongly found or left out. The least and the greatest value are the
   * bounds in the statistics. Text has no statistics, and may be compared as text.
   */
  private static Set<Integer> missed(
      TableReader reader, List<List<Object>> rows, Set<Integer> changed) throws Exception {
    int values = rows.size() - 1;
    boolean binary = RowRules.isBinary(reader.table.format());
    Set<Integer> wrong = new TreeSet<>();
    for (int id : binary ? List.of(0, values - 1) : List.of(values - 1)) {
      if (!changed.contains(id)) {
        wrong.addAll(difference(reader.idsWhere("=", rows.get(id)), List.of(id)));
      }
    }
    int middle = (values - 1) / 2;
    if (binary && !changed.contains(middle)) {
      List<Integer> greater = IntStream.range(middle + 1, values).boxed().toList();
      wrong.addAll(difference(reader.idsWhere(">", rows.get(middle)), greater));
    }
    boolean hasNull = rows.get(values).get(1) == null;
    wrong.addAll(difference(reader.idsOfNull(), hasNull ? List.of(values) : List.of()));
    wrong.removeAll(changed);
    return wrong;
  }

  private static Set<Integer> difference(List<String> found, Collection<Integer> expected) {
    assertThat(found).doesNotHaveDuplicates();
    Set<Integer> difference = new HashSet<>(expected);
    found.stream()
        .map(Integer::valueOf)
        .filter(id -> !difference.remove(id))
        .forEach(difference::add);
    return difference;
  }
}
