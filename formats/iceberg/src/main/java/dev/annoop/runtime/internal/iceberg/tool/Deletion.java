package dev.annoop.runtime.internal.iceberg.tool;

import dev.annoop.runtime.internal.iceberg.catalog.NamedTable;
import dev.annoop.runtime.internal.iceberg.read.LiveFiles;
import dev.annoop.runtime.internal.iceberg.schema.Pruning;
import dev.annoop.runtime.internal.iceberg.schema.Specs;
import dev.annoop.runtime.internal.iceberg.write.Layout;
import dev.annoop.runtime.internal.spi.Sizes;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.io.CloseableIterable;

/**
 * Removes the rows that match from a table's files, so that only earlier snapshots still hold them.
 */
final class Deletion {
  private final NamedTable named;
  private final BaseTable table;
  private final Where where;

  Deletion(NamedTable named, List<String> conditions) throws IOException {
    this.named = named;
    table = named.existing();
    where = new Where(conditions, table.schema());
    where.checkForSlips();
  }

  void run(boolean dryRun, Class<?> jarClass, Configuration conf, PrintStream out)
      throws IOException {
    Specs.checkColumnsRemain(table);
    List<DataFile> dropped = new ArrayList<>();
    List<List<FileScanTask>> read = new ArrayList<>();
    Predicate<ContentFile<?>> allMatch =
        Pruning.allMatch(where.surelyMatches(table.schema()), table);
    try (CloseableIterable<FileScanTask> files =
        LiveFiles.of(table, where.mayMatch(table.schema()), where.names())) {
      for (FileScanTask file : files) {
        if (file.deletes().isEmpty() && allMatch.test(file.file())) {
          dropped.add(file.file());
        } else {
          read.add(List.of(file));
        }
      }
    }
    try (Rewriting job = new Rewriting(named, Layout.targetOf(table.properties()), dryRun)) {
      job.run("delete", read, where, jarClass, conf);
      long rows = dropped.stream().mapToLong(DataFile::recordCount).sum();
      for (List<FileScanTask> file : read) {
        Long erased = job.erased.get(named.path(file.get(0).file().location()).toString());
        if (erased != null) {
          rows += erased;
          dropped.add(file.get(0).file());
        }
      }
      if (!dryRun && !dropped.isEmpty()) {
        job.commit(
            transaction -> {
              OverwriteFiles swap =
                  transaction
                      .newOverwrite()
                      .validateFromSnapshot(table.currentSnapshot().snapshotId())
                      .validateNoConflictingDeletes();
              dropped.forEach(swap::deleteFile);
              job.written.forEach(swap::addFile);
              return swap;
            });
      }
      out.printf(
          "delete %s %s from %s of %s%n",
          dryRun ? "would remove" : "has removed",
          Sizes.count(rows, "row"),
          Sizes.count(dropped.size(), "file"),
          named.name);
    }
  }
}
