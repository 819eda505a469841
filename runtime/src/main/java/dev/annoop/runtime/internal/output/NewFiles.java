package dev.annoop.runtime.internal.output;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.annoop.runtime.internal.hadoop.UserPaths;
import dev.annoop.runtime.internal.model.Refusal;
import dev.annoop.runtime.internal.source.FileFilter;
import dev.annoop.runtime.internal.source.ListedFile;
import dev.annoop.runtime.internal.source.MergeLog;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Under {@code --only-new}, chooses the input files that the output's log does not have. */
public final class NewFiles implements FileFilter.Chooser {
  /** What to do with a file that was read, and has since changed or been renamed. */
  public enum OnChanged {
    STOP,
    SKIP,
    AGAIN
  }

  private enum State {
    NEW,
    READ,
    CHANGED,
    RETRY
  }

  /** How many of the listed files earlier runs have read. */
  public int readBefore;

  /** How many are too young, or are still being written. */
  public int waiting;

  /** How many have changed, and are left out. */
  public int skipped;

  /**
   * By {@link TableLog.Entry#key}, since a file may have the name of one that has been merged away.
   */
  final Map<String, TableLog.Entry> taken = new LinkedHashMap<>();

  /** The number of the log's last file when it was first read. */
  long logRead = -1;

  private final TableLog log;
  private final Configuration conf;
  private final boolean rebuilds;
  private final long youngest;
  private final OnChanged onChanged;

  /**
   * What each list of arguments held when it was first listed, so that a workflow's steps agree.
   */
  private final Map<List<String>, Set<String>> firstListed = new HashMap<>();

  NewFiles(
      TableLog log, boolean rebuilds, Duration minAge, OnChanged onChanged, Configuration conf) {
    this.log = log;
    this.rebuilds = rebuilds;
    // A file's clock may be ahead of this one.
    this.youngest =
        minAge.isZero() ? Long.MAX_VALUE : System.currentTimeMillis() - minAge.toMillis();
    this.onChanged = onChanged;
    this.conf = conf;
  }

  /** Whether the run has nothing to do. */
  public boolean foundNothing() {
    return taken.isEmpty() && !rebuilds;
  }

  @Override
  public List<ListedFile> choose(
      List<String> arguments, List<ListedFile> files, Set<String> filtered) throws IOException {
    List<ListedFile> withOrigins = new ArrayList<>(files);
    files.forEach(file -> withOrigins.addAll(file.origins));
    Set<String> first = firstListed.get(arguments);
    if (first == null) {
      Set<String> all = new HashSet<>(filtered);
      withOrigins.forEach(file -> all.add(file.identity));
      firstListed.put(arguments, all);
    }
    History history = new History(withOrigins);
    MergeLog.retryIfReplaced(history::load);
    Set<String> takenEarlier = taken.values().stream().map(entry -> entry.path).collect(toSet());
    Set<ListedFile> chosen = new HashSet<>();
    for (ListedFile file : files) {
      // A merged file stands for those that went into it, unless it was skipped as it is now.
      boolean byOrigins = !file.origins.isEmpty() && history.stateOf(file) != State.READ;
      for (ListedFile unit : byOrigins ? file.origins : Collections.singletonList(file)) {
        boolean isNameTaken = takenEarlier.contains(unit.identity);
        if (isNameTaken && taken.containsKey(entryOf(unit, history).key())) {
          chosen.add(unit);
        } else if (isNameTaken && history.stateOf(unit) != State.READ) {
          throw Refusal.of(
              "Input %s has changed while this run read it.", UserPaths.display(unit.path));
        } else if ((first == null || first.contains(unit.identity)) && takes(unit, history)) {
          TableLog.Entry entry = entryOf(unit, history);
          entry.merged = byOrigins ? entryOf(file, history) : null;
          taken.put(entry.key(), entry);
          chosen.add(unit);
        }
      }
    }
    files.forEach(file -> file.keepOnly(chosen::contains));
    return files.stream()
        .filter(file -> chosen.contains(file) || file.origins.stream().anyMatch(chosen::contains))
        .collect(toList());
  }

  private boolean takes(ListedFile file, History history) throws IOException {
    State state = history.stateOf(file);
    if (state == State.READ) {
      readBefore++;
      return false;
    }
    if (file.growing || file.time > youngest) {
      waiting++;
      return false;
    }
    String oldName = history.oldName(file);
    // Nothing tells which rows of a rewritten merged file were read before the merge.
    boolean mayBeRead = file.rewritten && logRead > 0 && !rebuilds;
    if (oldName != null || state == State.CHANGED || mayBeRead) {
      if (onChanged == OnChanged.STOP) {
        throw Refusal.of(
            "Input %s %s. Pass --on-changed skip to leave it out, or --on-changed again to add all"
                + " of its records once more.",
            UserPaths.display(file.path),
            oldName == null
                ? "has changed since an earlier run read it"
                : "has the length and the time of "
                    + UserPaths.display(oldName)
                    + ", which an earlier run read");
      }
      if (onChanged == OnChanged.SKIP) {
        skipped++;
        return false;
      }
    }
    return true;
  }

  private static TableLog.Entry entryOf(ListedFile file, History history) {
    TableLog.Entry entry = new TableLog.Entry();
    entry.path = file.identity;
    entry.length = file.length;
    entry.time = file.time;
    entry.again = history.stateOf(file) != State.NEW;
    return entry;
  }

  /** What the log says of the listed files. It keeps no other entry, however long the log is. */
  private final class History {
    private final Map<String, List<ListedFile>> listed;

    /** Only of the files that the log has. */
    private final Map<ListedFile, State> states = new HashMap<>();

    private final long[] stamps;

    /**
     * The entries whose file is not listed as it was, but whose length and time some listed file
     * has.
     */
    private final Map<Long, TableLog.Entry> moved = new HashMap<>();

    History(List<ListedFile> files) {
      listed =
          files.stream()
              .collect(groupingBy(file -> file.identity, toCollection(() -> new ArrayList<>(1))));
      stamps = files.stream().mapToLong(file -> stamp(file.length, file.time)).sorted().toArray();
    }

    void load() throws IOException {
      states.clear();
      moved.clear();
      List<FileStatus> parts = log.files();
      for (FileStatus part : rebuilds ? Collections.<FileStatus>emptyList() : parts) {
        log.read(part.getPath(), this::add);
      }
      logRead = logRead < 0 ? TableLog.lastNumber(parts) : logRead;
    }

    State stateOf(ListedFile file) {
      return states.getOrDefault(file, State.NEW);
    }

    private void add(TableLog.Entry entry) {
      boolean gaveRows = !entry.bad && entry.length > 0;
      List<ListedFile> named = listed.getOrDefault(entry.path, Collections.emptyList());
      boolean same = false;
      for (ListedFile file : named) {
        if (entry.hasStamp(file.length, file.time)) {
          states.put(file, State.READ);
          same = true;
        }
      }
      // An entry that matches one listed file says nothing about the others of that name.
      for (int i = 0; !same && i < named.size(); i++) {
        states.merge(
            named.get(i),
            gaveRows ? State.CHANGED : State.RETRY,
            (before, now) -> before == State.RETRY ? now : before);
      }
      if (!same && gaveRows && Arrays.binarySearch(stamps, stamp(entry.length, entry.time)) >= 0) {
        moved.put(stamp(entry.length, entry.time), entry);
      }
    }

    /** The name under which an earlier run has read the file, or null. */
    @Nullable String oldName(ListedFile file) throws IOException {
      TableLog.Entry entry = moved.get(stamp(file.length, file.time));
      if (entry == null || !entry.hasStamp(file.length, file.time)) {
        return null;
      }
      // It may only lie outside this run's input.
      Path old = new Path(entry.path);
      FileStatus status = new FileOps(old, conf).status(old);
      return status != null && entry.hasStamp(status.getLen(), status.getModificationTime())
          ? null
          : entry.path;
    }
  }

  private static long stamp(long length, long time) {
    return length * 0x9E3779B97F4A7C15L + time;
  }
}
