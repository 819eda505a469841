package dev.annoop.it.readers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.harness.Engine;
import dev.annoop.harness.ToolRun;
import dev.annoop.runtime.internal.files.FileNames;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Another program gets the same answers from its own files once they are merged. */
@Tag("readers")
class ReadersAfterCompactionIT {
  @TempDir Path dir;

  /** Returns how many files are left. */
  private int compact() throws Exception {
    ToolRun.of("compact", dir).printed();
    return dir.toFile().list((folder, name) -> !FileNames.isHidden(name)).length;
  }

  @ParameterizedTest
  @CsvSource({"SPARK_3,parquet", "SPARK_4,parquet", "SPARK_3,orc", "SPARK_4,orc"})
  void sparkStillFindsNaN(Engine spark, String format) throws Exception {
    spark.run(
        """
        INSERT OVERWRITE DIRECTORY '%s' USING %s
        SELECT id, d, CAST(d AS FLOAT) AS f
        FROM (SELECT id, IF(id = 1, DOUBLE('NaN'), id) AS d FROM range(0, 6, 1, 2))
        """
            .formatted(dir, format));
    String[] queries = {
      "SELECT id FROM %s.`%s` WHERE d > 100".formatted(format, dir),
      "SELECT id FROM %s.`%s` WHERE f > 100".formatted(format, dir)
    };
    assertThat(spark.show(queries)).containsExactly("[1]", "[1]");
    assertThat(compact()).isOne();
    assertThat(spark.show(queries)).containsExactly("[1]", "[1]");
  }

  private void writeWithPandas(String name, String frame) throws Exception {
    Engine.PYARROW.run(
        "pandas.DataFrame(%s).to_parquet('%s/%s.parquet')".formatted(frame, dir, name));
  }

  /** Each file on its own, as pandas restores it, with the index as its first column. */
  private List<String> readWithPandas() throws Exception {
    return Engine.PYARROW.show(
        """
        pyarrow.Table.from_pandas(pandas.concat(
            pandas.read_parquet(file) for file in sorted(pyarrow.dataset.dataset('%s').files)
        ).reset_index())\
        """
            .formatted(dir));
  }

  @Test
  void pandasFilesOfAnyLengthAreMerged() throws Exception {
    writeWithPandas("a", "{'n': [5, 6], 'city': ['Oslo', 'Rome']}");
    writeWithPandas("b", "{'n': [7, 8, 9], 'city': ['Oslo', 'Rome', 'Oslo']}");
    assertThat(compact()).isOne();
    assertThat(readWithPandas())
        .containsExactly(
            "[0, 5, Oslo]", "[1, 6, Rome]", "[2, 7, Oslo]", "[3, 8, Rome]", "[4, 9, Oslo]");
  }

  /** Only a file's dictionary lists the categories, with their order and those that no row has. */
  @Test
  void pandasFilesWithCategoriesAreLeft() throws Exception {
    writeWithPandas("a", "{'city': pandas.Categorical(['Oslo'], ['Rome', 'Oslo'])}");
    writeWithPandas("b", "{'city': pandas.Categorical(['Oslo'], ['Rome', 'Oslo'])}");
    assertThat(compact()).isEqualTo(2);
  }

  /** Its values are in the metadata alone. Files with equal ranges have equal metadata. */
  @ParameterizedTest
  @CsvSource({"10", "20"})
  void aNamedRangeIndexIsNotLost(int second) throws Exception {
    String frame = "{'n': [5, 6]}, index=pandas.RangeIndex(%d, %d, name='id')";
    writeWithPandas("a", frame.formatted(10, 12));
    writeWithPandas("b", frame.formatted(second, second + 2));
    List<String> rows =
        List.of("[10, 5]", "[11, 6]", "[" + second + ", 5]", "[" + (second + 1) + ", 6]");
    assertThat(readWithPandas()).isEqualTo(rows);
    compact();
    assertThat(readWithPandas()).isEqualTo(rows);
  }
}
