import org.apache.spark.sql.SparkSession;

/** Runs each argument as a statement of Spark SQL, on every core, and prints the rows it gives. */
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
            .config("spark.log.level", "ERROR")
            .getOrCreate();
    for (String statement : statements) {
      spark.sql(statement).collectAsList().forEach(System.out::println);
    }
    spark.stop();
  }
}
