package dev.annoop.runtime.internal.iceberg.tool;

import static java.util.stream.Collectors.toSet;

import dev.annoop.runtime.internal.iceberg.catalog.Commit;
import dev.annoop.runtime.internal.iceberg.catalog.Lineage;
import dev.annoop.runtime.internal.iceberg.catalog.NamedTable;
import dev.annoop.runtime.internal.iceberg.read.FilePlanner;
import dev.annoop.runtime.internal.iceberg.read.WholeFile;
import dev.annoop.runtime.internal.iceberg.schema.Columns;
import dev.annoop.runtime.internal.iceberg.write.Fragments;
import dev.annoop.runtime.internal.iceberg.write.Kept;
import dev.annoop.runtime.internal.iceberg.write.Layout;
import dev.annoop.runtime.internal.iceberg.write.RunFolder;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.table.Chore;
import dev.annoop.runtime.internal.spi.table.Services;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * One job that writes some of a table's files anew, and the commit that puts the new ones in their
 * place. Closing it removes what has not been committed.
 */
final class Rewriting implements Closeable {
  /** The files that the job has written. */
  final List<DataFile> written = new ArrayList<>();

  /** As in {@link Rewrite.Result}. */
  final Map<String, Long> erased = new HashMap<>();

  private final NamedTable named;
  private final BaseTable table;
  private final Map<String, String> properties;
  private final RunFolder folder;
  private final Commit commit;
  private final boolean dryRun;

  /**
   * @param targetBytes the size that the files should have
   */
  Rewriting(NamedTable named, long targetBytes, boolean dryRun) throws IOException {
    this.named = named;
    this.dryRun = dryRun;
    table = named.existing();

    // Some room above the target keeps a group from leaving a tiny second file.
    properties = Layout.withTarget(table.properties(), targetBytes + targetBytes / 4);
    folder = new RunFolder(named, table.location(), properties);
    commit = new Commit(named);
  }

  void run(
      String tool,
      List<List<FileScanTask>> groups,
      @Nullable Where leftOut,
      Class<?> jarClass,
      Configuration conf)
      throws IOException {
    if (groups.isEmpty()) {
      return;
    }
    List<Rewrite> chores = choresFor(groups, leftOut);
    if (!dryRun) {
      folder.begin();
    }
    for (byte[] fragment : Services.get().run(tool, chores, null, jarClass, folder.path(), conf)) {
      Rewrite.Result result = Fragments.read(fragment, Rewrite.Result.class);
      result.written.forEach(file -> written.add(file.asData(table.spec())));
      erased.putAll(result.erased);
    }
  }

  private List<Rewrite> choresFor(List<List<FileScanTask>> groups, @Nullable Where leftOut)
      throws IOException {
    // A column of the type unknown is in no file.
    Schema stored =
        TypeUtil.selectNot(
            table.schema(),
            TypeUtil.indexById(table.schema().asStruct()).values().stream()
                .filter(column -> column.type().typeId() == Type.TypeID.UNKNOWN)
                .map(Types.NestedField::fieldId)
                .collect(toSet()));
    UnaryOperator<Schema> whole =
        table.operations().current().formatVersion() < 3
            ? UnaryOperator.identity()
            : MetadataColumns::schemaWithRowLineage;
    Layout layout =
        new Layout(
            Columns.rowOf(whole.apply(stored).asStruct()),
            whole.apply(stored),
            table.spec(),
            properties,
            MetricsConfig.forTable(table),
            folder);
    List<Rewrite> chores = new ArrayList<>();
    for (List<List<FileScanTask>> share :
        Chore.deal(
            groups,
            group -> group.stream().mapToLong(file -> file.length() + Piece.OPEN_COST).sum())) {
      // Each has a planner of its own, and so only the delete files that it needs.
      FilePlanner planner = new FilePlanner(named, whole.apply(table.schema()), 0);
      List<List<WholeFile>> files = new ArrayList<>();
      for (List<FileScanTask> group : share) {
        files.add(planner.wholeFiles(group));
      }
      chores.add(new Rewrite(planner.files, layout, files, leftOut, dryRun));
    }
    return chores;
  }

  /**
   * @param swap gives the update that takes the old files out and the new ones in
   */
  void commit(Function<Transaction, SnapshotUpdate<?>> swap) throws IOException {
    folder.keepOnly(written, Map.of());
    commit.make(
        null,
        (transaction, latest) -> {
          new Lineage(latest, table.io()).since(table.currentSnapshot());
          new Kept(named, latest).commit(swap.apply(transaction), transaction);
        });
    folder.end();
  }

  @Override
  public void close() throws IOException {
    if (!dryRun) {
      folder.abort(commit);
    }
  }
}
