package dev.annoop.runtime.internal.parquet.read;

import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.format.JsonText;
import dev.annoop.runtime.internal.spi.read.ColumnResolver;
import dev.annoop.runtime.internal.spi.read.RowBuilder;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.parquet.hadoop.metadata.FileMetaData;

/** The columns of a pandas data frame that only pandas can restore from its metadata. */
final class PandasColumns {
  private static final String NAME = "(\"(?:[^\"\\\\]++|\\\\.)*+\")";
  private static final Pattern RANGE = Pattern.compile("\"kind\": ?\"range\", ?\"name\": ?" + NAME);
  private static final Pattern PERIOD =
      Pattern.compile(
          "\"field_name\": ?"
              + NAME
              + ", ?\"pandas_type\": ?\"\\w+\", ?\"numpy_type\": ?\"period\\[");

  private PandasColumns() {}

  /** By each one's name, what it is and how to save it. */
  static Map<String, String> unreadableIn(FileMetaData file) throws IOException {
    Map<String, String> columns = new LinkedHashMap<>();
    String pandas = file.getKeyValueMetaData().getOrDefault("pandas", "");
    for (Matcher range = RANGE.matcher(pandas); range.find(); ) {
      String name = JsonText.unquoted(range.group(1));
      if (!file.getSchema().containsField(name)) {
        columns.put(
            name, "an index that pandas has noted only as a range. Save it with index=True");
      }
    }
    for (Matcher period = PERIOD.matcher(pandas); period.find(); ) {
      columns.put(
          JsonText.unquoted(period.group(1)),
          "a period that pandas has stored as a number. Save it with to_timestamp()");
    }
    return columns;
  }

  /** Refuses a row that would get nulls or raw numbers for such a column. */
  static void checkNoneRead(FileMetaData file, RowBuilder rows) throws IOException {
    for (Map.Entry<String, String> column : unreadableIn(file).entrySet()) {
      int field = ColumnResolver.fieldFor(rows.row, column.getKey());
      if (field >= 0 && !rows.isInFolders(field)) {
        throw FatalException.of(
            "its column %s is %s.", Escapes.show(column.getKey()), column.getValue());
      }
    }
  }
}
