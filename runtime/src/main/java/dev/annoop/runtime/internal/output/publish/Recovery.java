package dev.annoop.runtime.internal.output.publish;

import static java.util.stream.Collectors.toSet;

import dev.annoop.runtime.internal.files.FileOps;
import dev.annoop.runtime.internal.hadoop.Futures;
import dev.annoop.runtime.internal.input.list.ListedFile;
import dev.annoop.runtime.internal.input.list.Listing;
import dev.annoop.runtime.internal.spi.sink.OutputMode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** Puts an output right before a run uses it, with each table that it is a partition of. */
public final class Recovery {
  private final WorkFolder work;
  private final FileOps store;
  private final OutputMode mode;
  private final Configuration conf;

  /**
   * @param work that of the run which is about to begin
   */
  public Recovery(WorkFolder work, OutputMode mode, Configuration conf) {
    this.work = work;
    this.store = work.store;
    this.mode = mode;
    this.conf = conf;
  }

  /** The run's work folder, and its like in each table that the output is a partition of. */
  private List<WorkFolder> inEachTable() throws IOException {
    List<WorkFolder> places = new ArrayList<>(Collections.singletonList(work));
    for (Path table : work.visibleTablesAbove()) {
      places.add(0, new WorkFolder(store, new Path(table, work.name())));
    }
    return places;
  }

  public boolean isHalfPublished() throws IOException {
    for (WorkFolder place : inEachTable()) {
      if (isHalfPublished(place)) {
        return true;
      }
    }
    return false;
  }

  private boolean isHalfPublished(WorkFolder place) throws IOException {
    FileStatus status = store.status(place.output);
    for (WorkFolder run :
        status != null && status.isDirectory()
            ? place.others()
            : Collections.<WorkFolder>emptyList()) {
      if (run.isHalfPublished()) {
        return true;
      }
    }
    return false;
  }

  /** Finishes or undoes a dead run's publishing, and waits for a live one's. */
  public void recover() throws IOException {
    for (WorkFolder place : inEachTable()) {
      if (isHalfPublished(place)) {
        underLock(place, () -> {});
      }
      if (mode.keepsRows()) {
        new FolderLog(store, place.output).checkWhole();
      }
    }
  }

  /** Makes a change once the output is mended. */
  private void underLock(WorkFolder place, Futures.Work change) throws IOException {
    Futures.Work mended =
        () -> {
          Cleanup.recoverDeadRuns(place, conf);
          change.run();
        };
    try {
      if (mode.mayOverlap() || !place.output.equals(work.output)) {
        PublishLock.inTurn(place, mended);
      } else {
        PublishLock.withLock(place, true, mended);
      }
    } finally {
      store.deleteIfEmpty(place.path);
    }
  }

  /** Removes what compactions that were killed have left in the folders of these files. */
  public void removeLeftovers(List<ListedFile> leftovers) throws IOException {
    Set<Path> folders =
        leftovers.stream().map(file -> new Path(file.path).getParent()).collect(toSet());
    underLock(
        work,
        () -> {
          List<ListedFile> now = Listing.leftoversIn(folders, conf);
          Compaction.checkMarked(now);
          Compaction.remove(now, store);
        });
  }
}
