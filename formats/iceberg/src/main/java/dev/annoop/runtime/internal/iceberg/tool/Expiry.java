package dev.annoop.runtime.internal.iceberg.tool;

import dev.annoop.runtime.internal.iceberg.catalog.Commit;
import dev.annoop.runtime.internal.iceberg.catalog.NamedTable;
import dev.annoop.runtime.internal.iceberg.write.Kept;
import dev.annoop.runtime.internal.iceberg.write.RunFolder;
import dev.annoop.runtime.internal.iceberg.write.SideFolders;
import dev.annoop.runtime.internal.spi.Sizes;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.RewriteManifests;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.Transaction;

/** Drops a table's old snapshots, the files that only they use, and what dead runs have left. */
final class Expiry {
  /** A run that has begun this long ago is taken for dead. Spark has the same age for orphans. */
  private static final Duration LONGEST_RUN = Duration.ofDays(3);

  private final NamedTable name;
  private final Duration age;

  Expiry(NamedTable name, Duration age) {
    this.name = name;
    this.age = age;
  }

  void run(boolean dryRun, PrintStream report) throws IOException {
    if (dryRun) {
      report.println(
          "--expire would drop "
              + Sizes.count(expiring(name.existing()).apply().size(), "snapshot"));
      return;
    }
    new Commit(name).make(null, this::prepare);
    BaseTable table = name.existing();
    new SideFolders(name).publish(table);
    TableMetadata before = table.operations().current();
    expiring(table).commit();
    name.refresh();
    TableMetadata after = name.existing().operations().current();
    removeLeftovers(before, after);
    long dropped =
        before.snapshots().stream()
            .filter(snapshot -> after.snapshot(snapshot.snapshotId()) == null)
            .count();
    if (dropped > 0) {
      report.println(
          "compact has dropped "
              + Sizes.count(dropped, "snapshot")
              + ", and the files that no other uses");
    }
  }

  private ExpireSnapshots expiring(BaseTable table) {
    // Another writer's clock may be ahead of this one.
    return table
        .expireSnapshots()
        .expireOlderThan(
            age.isZero() ? Long.MAX_VALUE : System.currentTimeMillis() - age.toMillis());
  }

  /**
   * A manifest keeps the bounds of the files that were removed from it, and so values that have
   * been erased.
   */
  private void prepare(Transaction transaction, TableMetadata latest) throws IOException {
    Kept kept = new Kept(name, latest);
    Snapshot current = latest.currentSnapshot();
    List<ManifestFile> stale =
        current == null
            ? List.of()
            : current.allManifests(transaction.table().io()).stream()
                .filter(
                    manifest ->
                        manifest.hasDeletedFiles()
                            && (manifest.content() == ManifestContent.DATA
                                || !(manifest.hasAddedFiles() || manifest.hasExistingFiles())))
                .toList();
    if (stale.isEmpty()) {
      kept.anchor(transaction);
      return;
    }
    RewriteManifests rewrite =
        transaction.rewriteManifests().clusterBy(file -> "").rewriteIf(stale::contains);
    stale.stream()
        .filter(manifest -> manifest.content() == ManifestContent.DELETES)
        .forEach(rewrite::deleteManifest);
    kept.commit(rewrite, transaction);
  }

  private void removeLeftovers(TableMetadata before, TableMetadata after) throws IOException {
    Set<String> neededBefore = Kept.namedIn(before);
    Set<String> needed = Kept.namedIn(after);
    Path data = name.path(RunFolder.dataOf(after.location(), after.properties()));
    // These are listed before the marks, so that a run which starts meanwhile is in neither list.
    List<FileStatus> folders = name.list(data);
    Set<String> running = new HashSet<>();
    for (FileStatus entry : name.list(Kept.folderOf(name, after.location()))) {
      String own = entry.getPath().getName();
      boolean isOld =
          entry.getModificationTime() < System.currentTimeMillis() - LONGEST_RUN.toMillis();
      if (own.startsWith(RunFolder.MARK)) {
        String run = own.substring(RunFolder.MARK.length());
        if (isOld) {
          removeOrphans(new Path(data, RunFolder.PREFIX + run));
          name.delete(new Path(entry.getPath().getParent(), SideFolders.WAITING + run));
          name.delete(entry.getPath());
        } else {
          running.add(RunFolder.PREFIX + run);
        }
      } else if (Kept.isListable(own)
          && !needed.contains(own)
          && (isOld || neededBefore.contains(own))) {
        name.delete(entry.getPath());
      }
    }
    for (FileStatus folder : folders) {
      String own = folder.getPath().getName();
      if (own.startsWith(RunFolder.PREFIX)
          && !running.contains(own)
          && name.list(folder.getPath()).stream()
              .allMatch(file -> file.getPath().getName().startsWith("."))) {
        name.delete(folder.getPath());
      }
    }
  }

  /** A run may have died just after its commit, so each snapshot is asked. */
  private void removeOrphans(Path folder) throws IOException {
    Map<String, Path> orphans = new HashMap<>();
    name.list(folder).forEach(file -> orphans.put(file.getPath().getName(), file.getPath()));
    BaseTable table = name.existing();
    Set<ManifestFile> read = new HashSet<>();
    for (Snapshot snapshot : table.snapshots()) {
      for (ManifestFile manifest : snapshot.allManifests(table.io())) {
        if (!orphans.isEmpty() && read.add(manifest)) {
          try (ManifestReader<? extends ContentFile<?>> files =
              manifest.content() == ManifestContent.DATA
                  ? ManifestFiles.read(manifest, table.io(), table.specs())
                  : ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs())) {
            files.forEach(
                file ->
                    orphans.remove(
                        file.location().substring(file.location().lastIndexOf('/') + 1)));
          }
        }
      }
    }
    for (Path orphan : orphans.values()) {
      if (!orphan.getName().startsWith(".")) {
        name.delete(orphan);
      }
    }
  }
}
