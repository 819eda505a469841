import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.io.Text;

/**
 * Takes the types of a text table's columns, a file and a copy. Hive's SerDe reads the file's rows,
 * which are printed, and writes them to the copy.
 */
public class Serdes {
  public static void main(String[] args) throws Exception {
    Properties table = new Properties();
    table.setProperty("columns", "a,b,c");
    table.setProperty("columns.types", args[0]);
    LazySimpleSerDe serde = new LazySimpleSerDe();
    serde.initialize(new Configuration(), table, null);
    ObjectInspector plain =
        ObjectInspectorUtils.getStandardObjectInspector(
            serde.getObjectInspector(), ObjectInspectorUtils.ObjectInspectorCopyOption.JAVA);
    List<String> lines = new ArrayList<>();
    for (String line : Files.readAllLines(Path.of(args[1]))) {
      Object row =
          ObjectInspectorUtils.copyToStandardJavaObject(
              serde.deserialize(new Text(line)), serde.getObjectInspector());
      System.out.println(((List<?>) row).stream().map(v -> v == null ? null : "<" + v + ">").toList());
      lines.add(serde.serialize(row, plain).toString());
    }
    Files.write(Path.of(args[2]), lines);
  }
}
