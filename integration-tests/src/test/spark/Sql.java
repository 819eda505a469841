import org.apache.spark.sql.SparkSession;

/**
 * Runs each argument as a statement of Spark SQL, on every core, and prints the rows it gives. After
 * an argument that is a comment, it ends by printing the seconds since the last such one.
 */
public class Sql {
  public static void main(String[] statements) {
    SparkSession spark =
        SparkSession.builder()
            .master("local[*]")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.sql.session.timeZone", "UTC")
            .config("spark.sql.shuffle.partitions", Runtime.getRuntime().availableProcessors())
            .config(
                "spark.sql.catalogImplementation",
                String.join("", statements).contains("EXTERNAL TABLE") ? "hive" : "in-memory")
            .config("spark.log.level", "ERROR")
            .getOrCreate();
    long started = 0;
    for (String statement : statements) {
      if (statement.startsWith("--") && !statement.contains("\n")) {
        started = System.nanoTime();
      } else {
        spark.sql(statement).collectAsList().forEach(System.out::println);
      }
    }
    if (started != 0) {
      System.out.println((System.nanoTime() - started) / 1e9);
    }
    spark.stop();
  }
}
