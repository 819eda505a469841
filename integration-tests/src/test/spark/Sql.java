import dev.annoop.harness.Answers;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Runs each argument as a statement of Spark SQL, on every core, and prints the rows it gives.
 * After an argument that is a comment, it ends by printing the seconds since the last such one.
 * With no arguments, it answers a test's statements, and has Hive's catalogue.
 */
public class Sql {
  private static final String CATALOG = "spark.sql.catalogImplementation";

  public static void main(String[] statements) throws Exception {
    Answers answers = statements.length == 0 ? new Answers() : null;
    SparkSession spark =
        SparkSession.builder()
            .master("local[*]")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.sql.session.timeZone", "UTC")
            .config("spark.sql.shuffle.partitions", Runtime.getRuntime().availableProcessors())
            .config(CATALOG, System.getProperty(CATALOG, answers == null ? "in-memory" : "hive"))
            .config("spark.log.level", "ERROR")
            .getOrCreate();
    if (answers != null) {
      // The older classes of java.sql would put old dates in the Julian calendar.
      spark.conf().set("spark.sql.datetime.java8API.enabled", true);
      answers.serve(statement -> Answers.plain(spark.sql(statement).collectAsList(), Sql::unwrap));
    }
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

  private static Object unwrap(Object value) {
    if (value instanceof Row row) {
      return CollectionConverters.asJava(row.toSeq());
    }
    if (value instanceof scala.collection.Map<?, ?> map) {
      return CollectionConverters.asJava(map);
    }
    return value instanceof scala.collection.Seq<?> list
        ? CollectionConverters.asJava(list)
        : value;
  }
}
