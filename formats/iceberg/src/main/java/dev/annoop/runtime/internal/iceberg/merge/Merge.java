package dev.annoop.runtime.internal.iceberg.merge;

import dev.annoop.runtime.internal.iceberg.catalog.NamedTable;
import dev.annoop.runtime.internal.iceberg.write.Fragments;
import dev.annoop.runtime.internal.iceberg.write.Layout;
import dev.annoop.runtime.internal.iceberg.write.Outcome;
import dev.annoop.runtime.internal.iceberg.write.RunFolder;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.sink.SinkRows;
import dev.annoop.runtime.internal.spi.sink.TaskWriter;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.jspecify.annotations.Nullable;

/**
 * A run with {@code @MergeBy}. Its tasks only keep their rows, so the merge can be done again if
 * another writer comes between.
 */
public final class Merge {
  private final NamedTable table;
  private final MergeFields fields;
  private final RunFolder folder;
  private final Reconciliation reducers;
  private final Class<?> jarClass;

  private final List<Staged> staged = new ArrayList<>();
  private @Nullable RunKeys keys;

  /**
   * @param layout that of the {@link #storedRow}
   */
  public Merge(
      NamedTable table,
      SinkRows rows,
      Layout layout,
      Map<String, String> properties,
      RunFolder folder)
      throws IOException {
    this.table = table;
    this.folder = folder;
    jarClass = rows.row.javaClass;
    fields = new MergeFields(rows, layout.schema);
    reducers =
        new Reconciliation(
            fields,
            layout,
            new Layout(
                fields.comparedRow(),
                fields.compared,
                PartitionSpec.unpartitioned(),
                properties,
                MetricsConfig.forPositionDelete(),
                folder));
  }

  /** What the table gets of a job's rows. */
  public static DataType storedRow(SinkRows rows) {
    return rows.merge == null ? rows.row : MergeFields.storedOf(rows.row, rows.merge);
  }

  public TaskWriter.Factory writers() throws IOException {
    MergeFields own = fields;
    String scratch = folder.scratch().toString();
    return (row, heap, task) -> new StagingWriter(own, row, scratch, task.getConfiguration());
  }

  /**
   * Runs the merge's own job.
   *
   * @param onto the table as it is seen now, or null if no row of it stays
   */
  public Outcome run(List<byte[]> fragments, @Nullable BaseTable onto) throws IOException {
    try {
      if (keys == null) {
        for (byte[] fragment : fragments) {
          staged.addAll(List.of(Fragments.read(fragment, Staged[].class)));
        }
        keys = new RunKeys(staged, fields, table.conf);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
    MergeJob job = new MergeJob(table, onto, fields, keys, folder);
    job.run(staged, reducers, jarClass);
    return job;
  }
}
