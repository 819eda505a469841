package dev.annoop.runtime.internal.iceberg.tool;

import static java.util.stream.Collectors.toSet;

import dev.annoop.runtime.internal.iceberg.catalog.NamedTable;
import dev.annoop.runtime.internal.iceberg.read.LiveFiles;
import dev.annoop.runtime.internal.iceberg.schema.Pruning;
import dev.annoop.runtime.internal.iceberg.write.Layout;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.table.CompactOptions;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.BinPacking;
import org.apache.iceberg.util.DeleteFileSet;
import org.apache.iceberg.util.PartitionMap;

/**
 * Rewrites a table's small files, those with deleted rows, and those of an earlier partitioning.
 */
final class TableCompaction {
  private final NamedTable named;
  private final BaseTable table;
  private final CompactOptions options;
  private final long target;

  TableCompaction(NamedTable named, CompactOptions options) throws IOException {
    this.named = named;
    this.options = options;
    table = named.existing();
    target = Objects.requireNonNullElse(options.targetBytes, Layout.targetOf(table.properties()));
  }

  void run(Configuration conf, PrintStream out, PrintStream err) throws IOException {
    long started = System.nanoTime();
    List<FileScanTask> files = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks = LiveFiles.of(table)) {
      tasks.forEach(files::add);
    }
    List<List<FileScanTask>> groups = groupsAmong(files);
    Set<FileScanTask> merged = groups.stream().flatMap(List::stream).collect(toSet());
    List<DeleteFile> applied =
        deletesUnusedBy(files.stream().filter(file -> !merged.contains(file)));
    if (merged.isEmpty() && applied.isEmpty()) {
      err.println("compact has found nothing to merge");
      return;
    }
    if (options.dryRun) {
      for (List<FileScanTask> group : groups) {
        FileScanTask first = group.get(0);
        out.printf(
            "%s: %s, %s%n",
            first.spec().isUnpartitioned()
                ? named.name
                : first.spec().partitionToPath(first.partition()),
            Sizes.count(group.size(), "file"),
            Sizes.format(group.stream().mapToLong(FileScanTask::length).sum()));
      }
      return;
    }
    Snapshot start = table.currentSnapshot();
    try (Rewriting job = new Rewriting(named, target, false)) {
      job.run("compact", groups, null, options.jarClass, conf);
      job.commit(
          transaction -> {
            RewriteFiles swap = transaction.newRewrite().validateFromSnapshot(start.snapshotId());
            // With the old sequence number, equality deletes that are committed meanwhile still
            // apply. But they do not reach another partitioning.
            if (merged.stream().allMatch(file -> file.file().specId() == table.spec().specId())) {
              swap.dataSequenceNumber(start.sequenceNumber());
            }
            merged.forEach(file -> swap.deleteFile(file.file()));
            applied.forEach(swap::deleteFile);
            job.written.forEach(swap::addFile);
            return swap;
          });
      err.printf(Locale.ROOT, "compact finished in %.1f s%n", (System.nanoTime() - started) / 1e9);
      if (!merged.isEmpty()) {
        err.printf(
            Locale.ROOT,
            "  Merged        %s into %,d, of %s%n",
            Sizes.count(merged.size(), "file"),
            job.written.size(),
            Sizes.format(job.written.stream().mapToLong(DataFile::fileSizeInBytes).sum()));
      }
      if (!applied.isEmpty()) {
        err.println("  Applied       " + Sizes.count(applied.size(), "delete file"));
      }
      err.println("  Table         " + named.name);
    }
  }

  private List<List<FileScanTask>> groupsAmong(List<FileScanTask> files) throws IOException {
    Predicate<ContentFile<?>> isWanted =
        Pruning.mayMatchPartition(
            new Where(options.where, table.schema()).mayMatch(table.schema()), table);
    Predicate<FileScanTask> mustGo =
        file -> !file.deletes().isEmpty() || file.file().specId() != table.spec().specId();
    PartitionMap<List<FileScanTask>> partitions = PartitionMap.create(table.specs());
    // From old to new, so that rows which came together stay together.
    files.stream()
        .filter(file -> isWanted.test(file.file()))
        .filter(mustGo.or(file -> file.length() < target - target / 4))
        .sorted(
            Comparator.<FileScanTask>comparingLong(
                    file -> Objects.requireNonNullElse(file.file().dataSequenceNumber(), 0L))
                .thenComparing(file -> file.file().location()))
        .forEach(
            file ->
                partitions
                    .computeIfAbsent(file.file().specId(), file.partition(), ArrayList::new)
                    .add(file));
    return partitions.values().stream()
        .flatMap(
            partition ->
                new BinPacking.ListPacker<FileScanTask>(target, 1, false)
                    .pack(partition, FileScanTask::length).stream())
        .filter(group -> group.size() > 1 || mustGo.test(group.get(0)))
        .toList();
  }

  /** The table's delete files that apply to none of these data files. */
  private List<DeleteFile> deletesUnusedBy(Stream<FileScanTask> staying) throws IOException {
    DeleteFileSet used = DeleteFileSet.create();
    staying.forEach(file -> used.addAll(file.deletes()));
    return LiveFiles.deletesOf(table).stream().filter(file -> !used.contains(file)).toList();
  }
}
