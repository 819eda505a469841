package dev.annoop.runtime.internal.iceberg.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.annoop.runtime.internal.iceberg.catalog.Lineage;
import dev.annoop.runtime.internal.iceberg.catalog.NamedTable;
import dev.annoop.runtime.internal.iceberg.schema.Pruning;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.source.Progress;
import dev.annoop.runtime.internal.spi.table.Connectors;
import dev.annoop.runtime.internal.spi.table.Services;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.expressions.Expression;

/**
 * Under {@code --only-new}, finds the files that were appended to a table since the last such run.
 */
final class NewRows {

  /** The position in a table that has no snapshot yet. */
  private static final String START = "start";

  private final BaseTable table;
  private final TableMetadata metadata;
  private final Progress progress;

  /** The source under which the position is kept. It stays when the table is renamed. */
  private final String source;

  /** The source under which the table's id is kept, to notice that another has taken its place. */
  private final String place;

  /**
   * The source under which a hash of the conditions is kept. Each step has its own, by its fields.
   */
  private final String where;

  NewRows(NamedTable named, Progress progress) throws IOException {
    this.table = named.existing();
    this.metadata = table.operations().current();
    this.progress = progress;
    place =
        Connectors.ICEBERG
            + ":"
            + Services.get().identity(named.path(table.location()), named.conf);
    source = metadata.uuid() == null ? place + "#" : Connectors.ICEBERG + ":" + metadata.uuid();
    where = source + " where" + (named.timesFollowed == 0 ? "" : " " + named.timesFollowed);
    named.timesFollowed++;
  }

  /** Returns nothing for the first run, which reads the table as it is. */
  Optional<List<DataFile>> files(Expression filter, List<String> conditions) throws IOException {
    if (!progress.positionOf(place).orElse(source).equals(source)) {
      throw stop("it has been dropped and created again");
    }
    if (progress.positionOf(source).isEmpty() && progress.mayReplaceATable()) {
      throw new Refusal(
          "earlier runs have read another table, whose rows it may have. Rebuild the output with"
              + " --only-new --overwrite=all. If its rows are all new, pass --on-changed again"
              + " once.");
    }
    progress.pass(place, source);
    // The files that other conditions have passed over lie behind the position.
    String typed =
        conditions.isEmpty()
            ? ""
            : UUID.nameUUIDFromBytes(conditions.toString().getBytes(UTF_8)).toString();
    String earlier = progress.positionOf(where).orElse("");
    if (!earlier.equals(typed)) {
      if (progress.positionOf(source).isPresent()) {
        throw stop("--where has changed");
      }
      progress.pass(where, typed);
    }
    Snapshot current = table.currentSnapshot();
    String reached = current == null ? START : Long.toString(current.snapshotId());
    String last = progress.positionOf(source).orElse(START);
    if (last.equals(START) && current != null) {
      String folder = metadata.properties().get(NamedTable.IMPORTED_FROM);
      if (folder != null && progress.hasReadBelow(folder)) {
        throw Refusal.of(
            "it was imported from %s, which earlier runs have read, so their rows would come twice."
                + " Rebuild the output once with --only-new --overwrite=all.",
            folder);
      }
      progress.advance(source, reached);
      return Optional.empty();
    }
    List<DataFile> files = new ArrayList<>();
    for (Snapshot snapshot :
        new Lineage(metadata, table.io())
            .between(last.equals(START) ? null : Long.valueOf(last), current)
            .orElseThrow(() -> stop("it has been rolled back, or its history has expired,"))) {
      addFiles(snapshot, filter, files);
    }
    if (files.isEmpty()) {
      progress.pass(source, reached);
    } else {
      progress.advance(source, reached);
    }
    return Optional.of(files);
  }

  private void addFiles(Snapshot snapshot, Expression filter, List<DataFile> files) throws Refusal {
    if (Lineage.changesNoRow(snapshot)) {
      return;
    }
    if (table.snapshot(snapshot.snapshotId()) == null) {

      throw stop("its history has expired");
    }
    SnapshotChanges changes = SnapshotChanges.builderFor(table).snapshot(snapshot).build();
    // Any append may drop delete files that no longer apply.
    if (changes.removedDataFiles().iterator().hasNext()
        || changes.addedDeleteFiles().iterator().hasNext()
        || (!DataOperations.APPEND.equals(snapshot.operation())
            && changes.removedDeleteFiles().iterator().hasNext())) {
      throw stop("rows of it have been changed or deleted");
    }
    Predicate<ContentFile<?>> mayMatch = Pruning.mayMatch(filter, table);
    for (DataFile file : changes.addedDataFiles()) {
      if (mayMatch.test(file)) {
        files.add(file.copyWithoutStats());
      }
    }
  }

  private static Refusal stop(String event) {
    return Refusal.of(
        "%s since the last run, so --only-new cannot tell what is new. Rebuild the output with"
            + " --only-new --overwrite=all. A partitioned job with no @MergeBy can use"
            + " --only-changed --overwrite=all, and then --only-changed.",
        event);
  }
}
