import dev.annoop.harness.Answers;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.DriverFactory;
import org.apache.hadoop.hive.ql.IDriver;
import org.apache.hadoop.hive.ql.processors.SetProcessor;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hadoop.hive.serde2.FetchFormatter;
import org.apache.hadoop.hive.serde2.SerDeUtils;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;

/** Answers statements with Hive's own engine, and a metastore in memory. */
public class Sql {
  /** Hands on each row's values, which Hive would otherwise print as one line. */
  public static class Values implements FetchFormatter<Object> {
    @Override
    public void initialize(Configuration conf, Properties properties) {}

    @Override
    public Object convert(Object row, ObjectInspector inspector) throws Exception {
      return Answers.plain(
          ObjectInspectorUtils.copyToStandardJavaObject(row, inspector),
          value -> value instanceof HiveDecimal decimal ? decimal.bigDecimalValue() : value);
    }

    @Override
    public void close() {}
  }

  public static void main(String[] none) throws Exception {
    Answers answers = new Answers();
    HiveConf conf = new HiveConf();
    conf.set(SerDeUtils.LIST_SINK_OUTPUT_FORMATTER, Values.class.getName());
    SessionState.start(conf);
    answers.serve(
        statement -> {
          List<Object> rows = new ArrayList<>();
          if (statement.startsWith("SET ")) {
            new SetProcessor().run(statement.substring("SET ".length()));
            return rows;
          }
          try (IDriver driver = DriverFactory.newDriver(conf)) {
            driver.run(statement);
            for (List<Object> batch = new ArrayList<>(); driver.getResults(batch); batch.clear()) {
              rows.addAll(batch);
            }
          }
          return rows;
        });
  }
}
