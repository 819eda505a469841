package dev.annoop.runtime.internal.iceberg.tool;

import dev.annoop.runtime.internal.iceberg.catalog.NamedTable;
import dev.annoop.runtime.internal.iceberg.write.Kept;
import dev.annoop.runtime.internal.iceberg.write.RunFolder;
import dev.annoop.runtime.internal.iceberg.write.SideFolders;
import java.io.IOException;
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
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/** Removes what Annoop has put into a table's location, and what no snapshot needs any more. */
final class Leftovers {
  /** A run that has begun this long ago is taken for dead. Spark has the same age for orphans. */
  private static final Duration LONGEST_RUN = Duration.ofDays(3);

  private final NamedTable named;

  Leftovers(NamedTable named) {
    this.named = named;
  }

  void remove() throws IOException {
    TableMetadata metadata = named.existing().operations().current();
    Set<String> needed = Kept.namedIn(metadata);
    Path data = named.path(RunFolder.dataOf(metadata.location(), metadata.properties()));
    // These are listed before the marks, so that a run which starts meanwhile is in neither list.
    List<FileStatus> folders = named.list(data);
    Set<String> running = new HashSet<>();
    for (FileStatus entry : named.list(Kept.folderOf(named, metadata.location()))) {
      String own = entry.getPath().getName();
      boolean isOld =
          entry.getModificationTime() < System.currentTimeMillis() - LONGEST_RUN.toMillis();
      if (own.startsWith(RunFolder.MARK)) {
        String run = own.substring(RunFolder.MARK.length());
        if (isOld) {
          removeOrphans(new Path(data, RunFolder.PREFIX + run));
          named.delete(new Path(entry.getPath().getParent(), SideFolders.WAITING + run));
          named.delete(entry.getPath());
        } else {
          running.add(RunFolder.PREFIX + run);
        }
      } else if (isOld
          && (own.startsWith(Expiry.LIST) || (Kept.isListable(own) && !needed.contains(own)))) {
        named.delete(entry.getPath());
      }
    }
    for (FileStatus folder : folders) {
      String own = folder.getPath().getName();
      if (own.startsWith(RunFolder.PREFIX)
          && !running.contains(own)
          && named.list(folder.getPath()).stream()
              .allMatch(file -> file.getPath().getName().startsWith("."))) {
        named.delete(folder.getPath());
      }
    }
  }

  /** A run may have died just after its commit, so each snapshot is asked. */
  private void removeOrphans(Path folder) throws IOException {
    Map<String, Path> orphans = new HashMap<>();
    named.list(folder).forEach(file -> orphans.put(file.getPath().getName(), file.getPath()));
    BaseTable table = named.existing();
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
        named.delete(orphan);
      }
    }
  }
}
