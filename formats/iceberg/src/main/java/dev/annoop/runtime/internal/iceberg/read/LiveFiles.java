package dev.annoop.runtime.internal.iceberg.read;

import static java.util.stream.Collectors.toSet;

import dev.annoop.runtime.internal.iceberg.schema.Pruning;
import dev.annoop.runtime.internal.iceberg.schema.Specs;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.BaseFileScanTask;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.ResidualEvaluator;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DeleteFileSet;
import org.apache.iceberg.util.PartitionMap;

/**
 * The data files of a table's current snapshot, each with all of its deletes. The library would
 * leave out those deletes whose bounds miss the filter or the file.
 */
public final class LiveFiles {
  private final Table table;

  /** The equality deletes that the library cannot match to files. */
  private final List<DeleteFile> global = new ArrayList<>();

  private final PartitionMap<List<DeleteFile>> byPartition;

  private LiveFiles(Table table) throws IOException {
    this.table = table;
    byPartition = PartitionMap.create(table.specs());
    Set<Integer> unbounded =
        table.schemas().values().stream()
            .flatMap(schema -> TypeUtil.indexById(schema.asStruct()).values().stream())
            .filter(column -> !Pruning.hasTrueBounds(column, table))
            .map(Types.NestedField::fieldId)
            .collect(toSet());
    for (DeleteFile delete : unbounded.isEmpty() ? List.<DeleteFile>of() : deletesOf(table)) {
      if (delete.content() == FileContent.EQUALITY_DELETES
          && !Collections.disjoint(delete.equalityFieldIds(), unbounded)) {
        (Specs.byId(table, delete.specId()).isUnpartitioned()
                ? global
                : byPartition.computeIfAbsent(delete.specId(), delete.partition(), ArrayList::new))
            .add(delete);
      }
    }
  }

  /**
   * Those that may have a row that matches.
   *
   * @param bounded the columns whose metrics are wanted
   */
  public static CloseableIterable<FileScanTask> of(
      Table table, Expression filter, Collection<String> bounded) throws IOException {
    Specs.checkDeletesMatch(table);
    org.apache.iceberg.TableScan scan =
        table.newScan().filter(Pruning.trusted(filter, table, false)).ignoreResiduals();
    Predicate<ContentFile<?>> mayMatch = Pruning.mayMatchPartition(filter, table);
    return CloseableIterable.transform(
        CloseableIterable.filter(
            (bounded.isEmpty() ? scan : scan.includeColumnStats(bounded)).planFiles(),
            task -> mayMatch.test(task.file())),
        new LiveFiles(table)::withAllDeletes);
  }

  public static CloseableIterable<FileScanTask> of(Table table) throws IOException {
    return of(table, Expressions.alwaysTrue(), List.of());
  }

  /** All delete files of the current snapshot, whether they apply to a file or not. */
  public static List<DeleteFile> deletesOf(Table table) throws IOException {
    List<DeleteFile> all = new ArrayList<>();
    Snapshot current = table.currentSnapshot();
    for (ManifestFile manifest :
        current == null ? List.<ManifestFile>of() : current.deleteManifests(table.io())) {
      try (ManifestReader<DeleteFile> files =
          ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs())) {
        files.forEach(file -> all.add(file.copyWithoutStats()));
      }
    }
    return all;
  }

  private FileScanTask withAllDeletes(FileScanTask task) {
    if (global.isEmpty() && byPartition.isEmpty()) {
      return task;
    }
    DataFile file = task.file();
    DeleteFileSet all = DeleteFileSet.of(task.deletes());
    Stream.of(
            global,
            Objects.requireNonNullElse(
                byPartition.get(file.specId(), file.partition()), List.<DeleteFile>of()))
        .flatMap(List::stream)
        .filter(delete -> delete.dataSequenceNumber() > file.dataSequenceNumber())
        .forEach(all::add);
    return new BaseFileScanTask(
        file,
        all.toArray(new DeleteFile[0]),
        SchemaParser.toJson(table.schema()),
        PartitionSpecParser.toJson(task.spec()),
        ResidualEvaluator.unpartitioned(Expressions.alwaysTrue()));
  }
}
