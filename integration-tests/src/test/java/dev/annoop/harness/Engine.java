package dev.annoop.harness;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/**
 * The programs that read our files. Each starts at its first statement, runs in UTC, and serves all
 * of this JVM's tests. So a test gives its tables names of their own, and puts back what it sets.
 */
@SuppressWarnings("ImmutableEnumChecker") // Each constant keeps its process.
public enum Engine {
  HIVE(() -> EngineProcess.java("hive", "hive")),
  SPARK_3(() -> EngineProcess.java("spark-3", "spark")),
  SPARK_4(() -> EngineProcess.java("spark", "spark")),
  /**
   * With Iceberg's extensions, and the catalog {@code disk}, which has a table for each folder
   * below the root.
   */
  SPARK_ICEBERG(() -> EngineProcess.java("spark-iceberg", "spark")),
  DUCKDB(() -> new DuckDb()::values),

  /**
   * Takes Python expressions that give a table or {@code None}. It is {@code python3} on the path,
   * or what {@code -Dpython} names, and needs pyarrow and pandas.
   */
  PYARROW(EngineProcess::python);

  private final Callable<Answers.Runner> starter;
  private Answers.Runner runner;

  Engine(Callable<Answers.Runner> starter) {
    this.starter = starter;
  }

  /**
   * The rows of the statements, in the form of {@link Answers#plain}. A struct is a list.
   *
   * @throws Failure if the engine refuses a statement
   */
  public synchronized List<List<Object>> run(String... statements) throws Exception {
    runner = runner == null ? starter.call() : runner;
    List<List<Object>> rows = new ArrayList<>();
    for (String statement : statements) {
      try {
        for (Object row : (List<?>) runner.rows(statement)) {
          rows.add(new ArrayList<>(row instanceof List<?> values ? values : List.of(row)));
        }
      } catch (Exception e) {
        throw new Failure(this + " fails at " + statement + "\n" + e.getMessage(), e);
      }
    }
    return rows;
  }

  /** The same, with each row as {@code [a, b]}. */
  public List<String> show(String... statements) throws Exception {
    return run(statements).stream().map(Object::toString).toList();
  }

  /** What an engine has said in place of rows. */
  public static final class Failure extends Exception {
    private static final long serialVersionUID = 1L;

    private Failure(String message, Exception cause) {
      super(message, cause);
    }
  }
}
