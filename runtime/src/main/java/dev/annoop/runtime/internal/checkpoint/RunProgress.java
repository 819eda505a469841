package dev.annoop.runtime.internal.checkpoint;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.logs.LogFiles;
import dev.annoop.runtime.internal.logs.ReadLog;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.sink.Checkpoint;
import dev.annoop.runtime.internal.spi.source.Progress;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The output's checkpoint as one run sees it: how far earlier runs have read their sources, and
 * what this run's commit adds.
 */
public abstract class RunProgress implements Progress {
  /**
   * By {@link ReadLog.Entry#key}, since a file may have the name of one that has been merged away.
   */
  private final Map<ReadLog.Key, ReadLog.Entry> taken = new LinkedHashMap<>();

  /** The same for what is not read, but is to count as read from now on. */
  private final Map<ReadLog.Key, ReadLog.Entry> noted = new LinkedHashMap<>();

  private int timesConsulted;

  private final Checkpoint log;
  private final boolean rebuilds;
  private final boolean onlyChanged;

  /**
   * They are kept from the first reading, so that another run's commit cannot come between two
   * calls.
   */
  private @Nullable Map<String, String> positions;

  /** How far this run reads each source that has a position. */
  private final Map<String, String> reached = new HashMap<>();

  /** The number of the log's last file when it was first read. */
  private long logRead = -1;

  RunProgress(Checkpoint log, boolean rebuilds, boolean onlyChanged) {
    this.log = log;
    this.rebuilds = rebuilds;
    this.onlyChanged = onlyChanged;
  }

  /** Whether the run has nothing to do. */
  public boolean foundNothing() {
    return taken.isEmpty() && !rebuilds;
  }

  /**
   * Whether the log should get the new places of files that have moved, even with nothing to read.
   */
  public boolean hasNotes() {
    return !noted.isEmpty();
  }

  /**
   * A source that leaves this number as it was has ignored the checkpoint, and so reads all again.
   */
  public int timesConsulted() {
    return timesConsulted;
  }

  final void countConsultation() {
    timesConsulted++;
  }

  /** Has the commit log a file as one that this run reads. */
  final void take(ReadLog.Entry entry) {
    taken.put(entry.key(), entry);
  }

  /** Has the commit log what this run does not read. */
  final void note(ReadLog.Entry entry) {
    noted.put(entry.key(), entry);
  }

  final boolean hasTaken(ReadLog.Entry entry) {
    return taken.containsKey(entry.key());
  }

  final boolean hasNoted(ReadLog.Entry entry) {
    return noted.containsKey(entry.key());
  }

  final Set<String> pathsTaken() {
    return taken.values().stream().map(entry -> entry.path).collect(toSet());
  }

  /** What the run's commit adds to the log. */
  public ReadLog.Addition addition() {
    List<ReadLog.Entry> entries = new ArrayList<>(noted.values());
    entries.addAll(taken.values());
    return new ReadLog.Addition(entries, logRead);
  }

  /** Whether the output keeps rows of earlier runs. The log must have been read. */
  boolean hasEarlierRuns() {
    return logRead > 0 && !rebuilds;
  }

  void readLog(LogFiles.Visitor<ReadLog.Entry> visitor) throws IOException {
    Map<String, String> stored = new HashMap<>();
    long last =
        rebuilds
            ? LogFiles.lastNumber(log.parts().keySet())
            : ReadLog.read(
                log,
                entry -> {
                  if (entry.position != null) {
                    stored.put(entry.path, entry.position);
                  }
                  visitor.visit(entry);
                });
    if (!onlyChanged && stored.containsKey(ChangedPartitions.RUN)) {
      throw new Refusal(
          "--only-changed has kept the output, so --only-new would add its rows again. To change"
              + " over, add --overwrite=all once.");
    }
    if (positions == null) {
      positions = stored;
      logRead = last;
    }
  }

  private Map<String, String> positions() throws IOException {
    if (positions == null) {
      LogFiles.retryIfReplaced(() -> readLog(entry -> {}));
    }
    return requireNonNull(positions);
  }

  @Override
  public Optional<String> positionOf(String source) throws IOException {
    return Optional.ofNullable(positions().get(source));
  }

  /** By the rest of their names, the positions of the sources whose names start so. */
  Map<String, String> positionsBelow(String prefix) throws IOException {
    Map<String, String> below = new HashMap<>();
    positions()
        .forEach(
            (source, position) -> {
              if (source.startsWith(prefix)) {
                below.put(source.substring(prefix.length()), position);
              }
            });
    return below;
  }

  @Override
  public boolean hasReadBelow(String folder) throws IOException {
    boolean[] found = {false};
    LogFiles.retryIfReplaced(
        () ->
            readLog(
                entry ->
                    found[0] |= entry.position == null && UserPaths.isWithin(entry.path, folder)));
    return found[0];
  }

  @Override
  public String advance(String source, String position) throws IOException {
    return reach(source, position, taken);
  }

  @Override
  public void pass(String source, String position) throws IOException {
    reach(source, position, noted);
  }

  private String reach(String source, String position, Map<ReadLog.Key, ReadLog.Entry> entries)
      throws IOException {
    countConsultation();
    String first = reached.computeIfAbsent(source, name -> position);
    if (!positionOf(source).equals(Optional.of(first))) {
      ReadLog.Entry entry = ReadLog.Entry.at(source, first);
      entries.put(entry.key(), entry);
    }
    return first;
  }
}
