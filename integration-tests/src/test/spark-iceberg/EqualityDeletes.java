import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.types.Types;

/** What Flink writes and Spark does not. Tests call it through Spark's {@code java_method}. */
public class EqualityDeletes {
  /** Spark has no type for such a column. */
  public static String createWithUuids(String folder) {
    return new HadoopTables(new Configuration())
        .create(new Schema(Types.NestedField.optional(1, "id", Types.UUIDType.get())), folder)
        .location();
  }

  /**
   * Deletes the rows whose id is one of these, in all partitions. The table must once have had no
   * partitioning.
   */
  public static String write(String folder, String format, String ids) throws IOException {
    Table table = new HadoopTables(new Configuration()).load(folder);
    PartitionSpec none =
        table.specs().values().stream().filter(PartitionSpec::isUnpartitioned).findFirst().get();
    return commit(
        table,
        none,
        none.fields().isEmpty() ? null : GenericRecord.create(none.partitionType()),
        format,
        ids);
  }

  /** The same in one partition of the table's first partitioning, which is by one text. */
  public static String writeIn(String folder, String part, String ids) throws IOException {
    Table table = new HadoopTables(new Configuration()).load(folder);
    PartitionSpec first = table.specs().get(0);
    Record partition = GenericRecord.create(first.partitionType());
    partition.set(0, part);
    return commit(table, first, partition, "parquet", ids);
  }

  private static String commit(
      Table table, PartitionSpec spec, Record partition, String format, String ids)
      throws IOException {
    Schema key = table.schema().select("id");
    List<Record> rows = new ArrayList<>();
    for (String id : ids.split(",")) {
      rows.add(
          GenericRecord.create(key)
              .copy("id", id.contains("-0") ? UUID.fromString(id) : Long.valueOf(id)));
    }
    return commit(table, spec, partition, format, "id", rows);
  }

  /** Appends the last commit's files again, as a writer may after a crash. */
  public static String replay(String folder) {
    Table table = new HadoopTables(new Configuration()).load(folder);
    AppendFiles append = table.newAppend();
    table.currentSnapshot().addedDataFiles(table.io()).forEach(append::appendFile);
    append.commit();
    return folder;
  }

  /** Brings back the rows that the last commit has deleted. */
  public static String undo(String folder) {
    Table table = new HadoopTables(new Configuration()).load(folder);
    RowDelta delta = table.newRowDelta();
    table.currentSnapshot().addedDeleteFiles(table.io()).forEach(delta::removeDeletes);
    delta.commit();
    return folder;
  }

  /** Deletes the rows whose {@code s.a} is null from a table that has no partitions. */
  public static String writeInnerNull(String folder) throws IOException {
    Table table = new HadoopTables(new Configuration()).load(folder);
    Schema key = table.schema().select("s.a");
    Record row =
        GenericRecord.create(key).copy("s", GenericRecord.create(key.findType("s").asStructType()));
    return commit(table, table.spec(), null, "parquet", "s.a", List.of(row));
  }

  private static String commit(
      Table table,
      PartitionSpec spec,
      Record partition,
      String format,
      String column,
      List<Record> rows)
      throws IOException {
    Schema key = table.schema().select(column);
    String file = table.location() + "/data/" + UUID.randomUUID() + "." + format;
    EqualityDeleteWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .deleteFileFormat(FileFormat.fromString(format))
            .equalityDeleteRowSchema(key)
            .equalityFieldIds(new int[] {key.findField(column).fieldId()})
            .build()
            .newEqualityDeleteWriter(
                EncryptedFiles.plainAsEncryptedOutput(table.io().newOutputFile(file)),
                spec,
                partition);
    try (writer) {
      rows.forEach(writer::write);
    }
    table.newRowDelta().addDeletes(writer.toDeleteFile()).commit();
    return file;
  }
}
