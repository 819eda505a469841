package dev.annoop.runtime.internal.iceberg.tool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.annoop.runtime.internal.iceberg.catalog.Commit;
import dev.annoop.runtime.internal.iceberg.catalog.NamedTable;
import dev.annoop.runtime.internal.iceberg.write.Kept;
import dev.annoop.runtime.internal.iceberg.write.SideFolders;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.Sizes;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.RewriteManifests;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.iceberg.util.Tasks;
import org.apache.iceberg.util.ThreadPools;

/**
 * Drops a table's old snapshots, and the files that only they use. Nothing names those files after
 * the commit, so they are listed before it. If the run dies before it has deleted them all, the
 * next one goes on.
 */
final class Expiry {
  /** What the name of such a list starts with. It has a location on each line. */
  static final String LIST = "expired-";

  /** The name of the last list whose commit has happened. */
  private static final String PROPERTY = "annoop.expired";

  private final NamedTable named;
  private final long started = System.currentTimeMillis();
  private final long before;
  private final String list = LIST + UUID.randomUUID();
  private long dropped;

  Expiry(NamedTable named, Duration age) throws IOException {
    if (!PropertyUtil.propertyAsBoolean(
        named.existing().properties(), TableProperties.GC_ENABLED, true)) {
      throw Refusal.of(
          "its property %s is false, since other tables may use its files.",
          TableProperties.GC_ENABLED);
    }
    this.named = named;
    // Another writer's clock may be ahead of this one.
    before = age.isZero() ? Long.MAX_VALUE : started - age.toMillis();
  }

  void run(boolean dryRun, PrintStream report) throws IOException {
    if (dryRun) {
      report.println(
          "--expire would drop "
              + Sizes.count(
                  named.existing().expireSnapshots().expireOlderThan(before).apply().size(),
                  "snapshot"));
      return;
    }
    new Commit(named)
        .make(
            null,
            (transaction, latest) -> {
              deleteListed(latest);
              dropRemovedEntries(transaction, latest);
              expire(transaction, latest);
            });
    deleteListed(named.existing().operations().current());
    new SideFolders(named).publish(named.existing());
    new Leftovers(named).remove();
    TableMetadata after = named.existing().operations().current();
    long held =
        after.snapshots().stream()
            .filter(
                snapshot ->
                    snapshot.timestampMillis() < Math.min(before, started)
                        && !snapshot.equals(after.currentSnapshot()))
            .count();
    if (held > 0) {
      report.printf(
          "compact has left %s, for a tag, a branch or the table's %s%n",
          Sizes.count(held, "older snapshot"), TableProperties.MIN_SNAPSHOTS_TO_KEEP);
    }
    if (dropped > 0) {
      report.println(
          "compact has dropped "
              + Sizes.count(dropped, "snapshot")
              + ", and the files that no other uses");
    }
  }

  /**
   * A manifest keeps the bounds of the files that were removed from it, and so values that have
   * been erased.
   */
  private void dropRemovedEntries(Transaction transaction, TableMetadata latest)
      throws IOException {
    Kept kept = new Kept(named, latest);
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

  private void expire(Transaction transaction, TableMetadata latest) throws IOException {
    Set<String> unused = ConcurrentHashMap.newKeySet();
    ExpireSnapshots expiry = transaction.expireSnapshots().expireOlderThan(before);
    // Given ids, the library asks which files the other snapshots reach. Otherwise it deletes
    // each file that was once removed, though a snapshot may have it again, or have another
    // deletion vector in it.
    expiry.apply().forEach(snapshot -> expiry.expireSnapshotId(snapshot.snapshotId()));
    expiry.deleteWith(unused::add).commit();
    TableMetadata after = ((BaseTransaction) transaction).currentMetadata();
    dropped =
        latest.snapshots().stream()
            .filter(snapshot -> after.snapshot(snapshot.snapshotId()) == null)
            .count();
    if (dropped == 0) {
      return;
    }
    Path folder = Kept.folderOf(named, latest.location());
    Set<String> kept = Kept.namedIn(latest);
    kept.removeAll(Kept.namedIn(after));
    kept.forEach(file -> unused.add(new Path(folder, file).toString()));
    try (OutputStream out = named.store(folder).create(new Path(folder, list))) {
      out.write(String.join("\n", unused).getBytes(UTF_8));
    }
    transaction.updateProperties().set(PROPERTY, list).commit();
  }

  private void deleteListed(TableMetadata metadata) throws IOException {
    String last = metadata.property(PROPERTY, "");
    if (!last.matches(LIST + "[\\w-]+")) {
      return;
    }
    Path file = new Path(Kept.folderOf(named, metadata.location()), last);
    List<String> unused;
    try (InputStream in = named.store(file).open(file)) {
      unused = new String(in.readAllBytes(), UTF_8).lines().toList();
    } catch (FileNotFoundException e) {
      return;
    }
    Tasks.foreach(unused)
        .executeWith(ThreadPools.getDeleteWorkerPool())
        .stopOnFailure()
        .run(location -> named.deleteFile(named.path(location)), IOException.class);
    named.delete(file);
  }
}
