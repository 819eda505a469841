package dev.annoop.runtime.internal.checkpoint;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.files.FileOps;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.input.list.FileChooser;
import dev.annoop.runtime.internal.input.list.ListedFile;
import dev.annoop.runtime.internal.input.list.Listing;
import dev.annoop.runtime.internal.logs.LogFiles;
import dev.annoop.runtime.internal.logs.ReadLog;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.sink.Checkpoint;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.jspecify.annotations.Nullable;

/**
 * A run's progress through its input. Under {@code --only-new}, it also chooses the files that the
 * output's checkpoint does not have.
 */
public final class NewFiles extends RunProgress implements FileChooser {
  /** What to do with a file whose rows may have been read, in whole or in part. */
  public enum OnChanged {
    STOP,
    SKIP,
    AGAIN
  }

  /** How many of the listed files earlier runs have read. */
  private int readBefore;

  /** How many of those were read under another name. */
  private int moved;

  /** How many are too young, or are still being written. */
  private int waiting;

  private final DoubtfulFiles doubtful = new DoubtfulFiles();

  private final FollowedTables followed;
  private final Configuration conf;

  private final long youngest;
  private final OnChanged onChanged;

  /**
   * What each list of arguments held when it was first listed, so that a workflow's steps agree.
   */
  private final Map<List<String>, List<String>> firstListed = new HashMap<>();

  /**
   * @param rebuilds whether the run replaces all of the output, so that all input is new
   */
  public NewFiles(
      Checkpoint log,
      boolean rebuilds,
      boolean onlyChanged,
      Duration minAge,
      OnChanged onChanged,
      Configuration conf) {
    super(log, rebuilds, onlyChanged);
    followed = new FollowedTables(this, conf);
    // A file's clock may be ahead of this one.
    this.youngest =
        minAge.isZero() ? Long.MAX_VALUE : System.currentTimeMillis() - minAge.toMillis();
    this.onChanged = onChanged;
    this.conf = conf;
  }

  /** What the run's summary says of the files that were left, by the label of each line. */
  public Map<String, String> notes() {
    Map<String, String> notes = new LinkedHashMap<>();
    if (readBefore > 0) {
      notes.put(
          "Read before",
          Sizes.count(readBefore, "file")
              + (moved == 0
                  ? ""
                  : String.format(Locale.ROOT, ", %,d of them under another name", moved)));
    }
    if (waiting > 0) {
      notes.put("Waiting", Sizes.count(waiting, "file") + ", still open or too young");
    }
    if (!doubtful.isEmpty()) {
      notes.put(
          "Changed", doubtful.summary(onChanged == OnChanged.SKIP ? "left out" : "read whole"));
    }
    return notes;
  }

  @Override
  public boolean mayReplaceATable() throws IOException {
    return onChanged != OnChanged.AGAIN && followed.hasAny();
  }

  @Override
  public List<ListedFile> choose(List<String> arguments, Listing listing, boolean hasHeaders)
      throws IOException {
    countConsultation();
    List<ListedFile> files = listing.files;
    List<ListedFile> withOrigins = new ArrayList<>(files);
    files.forEach(file -> withOrigins.addAll(file.origins));
    List<String> first = firstListed.get(arguments);
    if (first == null) {
      List<String> all = new ArrayList<>(listing.filtered);
      withOrigins.forEach(file -> all.add(file.identity));
      firstListed.put(arguments, all);
    }
    Predicate<String> wasListed = first == null ? path -> true : new HashSet<>(first)::contains;
    Set<ListedFile> chosen =
        new Choice(withOrigins, new Fingerprinter(hasHeaders, listing::wantsUnpacked, conf))
            .among(files, wasListed);
    files.forEach(file -> file.keepOnly(chosen::contains));
    return files.stream()
        .filter(file -> chosen.contains(file) || file.origins.stream().anyMatch(chosen::contains))
        .collect(toList());
  }

  /** The choice among the files of one listing. */
  private final class Choice {
    private ReadHistory history;
    private Recognizer recognizer;

    /** The folders that have a new file of a run that did not append. */
    private final Set<String> overwritten = new HashSet<>();

    /** What settles a doubt, if leaving files out does not. */
    private @Nullable String remedy;

    /** Reads the log, and again if another run replaces a file of it meanwhile. */
    @SuppressWarnings("NullAway.Init")
    Choice(List<ListedFile> listed, Fingerprinter prints) throws IOException {
      LogFiles.retryIfReplaced(
          () -> {
            history = new ReadHistory(listed);
            recognizer = new Recognizer(history, prints);
            readLog(entry -> recognizer.notice(entry, history.add(entry)));
          });
    }

    Set<ListedFile> among(List<ListedFile> files, Predicate<String> wasListed) throws IOException {
      Set<String> takenEarlier = pathsTaken();
      Set<ListedFile> chosen = new HashSet<>();
      // Each file that is still to be judged, with the listed file that holds its rows.
      Map<ListedFile, ListedFile> holders = new LinkedHashMap<>();
      for (ListedFile file : files) {
        // A merged file stands for those that went into it, unless it was skipped as it is now.
        for (ListedFile unit :
            history.isRead(file) ? Collections.singletonList(file) : file.deliveries()) {
          boolean isNameTaken = takenEarlier.contains(unit.identity);
          if (isNameTaken && hasTaken(entryOf(unit))) {
            chosen.add(unit);
          } else if (history.isRead(unit)) {
            readBefore++;
          } else if (isNameTaken) {
            throw Refusal.of(
                "Input %s has changed while this run read it.", UserPaths.display(unit.path));
          } else if (unit.growing || unit.time > youngest || unit.isUnfinished()) {
            waiting++;
          } else if (wasListed.test(unit.identity) && !hasNoted(entryOf(unit))) {
            holders.put(unit, file);
            if (FileNames.isPart(unit.name()) && !FileNames.isAppended(unit.name())) {
              overwritten.add(InputNames.overwriteUnit(unit.identity));
            }
          }
        }
      }
      Map<ListedFile, Verdict> verdicts =
          recognizer.judge(
              new ArrayList<>(holders.keySet()),
              visitor -> LogFiles.retryIfReplaced(() -> readLog(visitor)));
      verdicts.forEach(
          (file, verdict) -> {
            if (verdict.wasRead() && !verdict.isAt(file)) {
              ReadLog.Entry earlier = requireNonNull(verdict.earlier);
              history.noteMove(earlier.path, file.identity, earlier.start);
            }
          });
      for (Map.Entry<ListedFile, ListedFile> unit : holders.entrySet()) {
        ListedFile file = unit.getKey();
        Verdict verdict = requireNonNull(verdicts.remove(file));
        if (takes(file, unit.getValue(), verdict)) {
          ReadLog.Entry entry = entryOf(file, verdict);
          entry.merged = file.isOrigin ? entryOf(unit.getValue()) : null;
          take(entry);
          chosen.add(file);
        }
      }
      if (remedy != null && onChanged != OnChanged.AGAIN) {
        throw doubtful.refusal(remedy + ". If the rows are all new, pass --on-changed again.");
      }
      if (!doubtful.isEmpty() && onChanged == OnChanged.STOP) {
        throw doubtful.refusal(
            "Pass --on-changed skip to leave out all of a file's records, or --on-changed again to"
                + " add them all.");
      }
      return chosen;
    }

    private boolean takes(ListedFile file, ListedFile holder, Verdict verdict) throws IOException {
      String ofTable = followed.doubtAbout(file, history);
      if (ofTable != null && !verdict.wasRead()) {
        verdict.earlier = entryOf(file);
        verdict.doubt = ofTable;
        verdict.remedy =
            onChanged == OnChanged.STOP ? "Rebuild the output: add --overwrite=all" : null;
      }
      if (verdict.wasRead()) {
        // If the earlier file has turned up elsewhere, this one has only taken its name.
        if (verdict.isAt(file) && (onChanged == OnChanged.AGAIN || !history.hasChanged(file))) {
          return true;
        }
        passOver(file, verdict);
        readBefore++;
        moved += verdict.isAt(file) ? 0 : 1;
        return false;
      }
      // Nothing tells which rows of a rewritten merged file were read before the merge.
      boolean changed = history.hasChanged(file) || (file.rewritten && hasEarlierRuns());
      if (!changed && verdict.doubt == null) {
        suspectReplacement(file, verdict);
      }
      if (!changed && verdict.doubt == null) {
        return true;
      }
      remedy = remedy == null ? verdict.remedy : remedy;
      doubtful.add(
          UserPaths.display(file.path) + (file.isOrigin ? " (now in " + holder.name() + ")" : ""),
          changed && verdict.remedy == null
              ? "has changed since an earlier run read it"
              : requireNonNull(verdict.doubt));
      if (!changed && onChanged == OnChanged.SKIP) {
        passOver(file, verdict);
      }
      return onChanged == OnChanged.AGAIN;
    }

    /**
     * New files stand in the place of all the old ones both where a table is overwritten and where
     * a landing folder is emptied. It is taken for a table if the files have a job's names or are
     * in a partition, and the rest of the input has not been emptied too or a job has written it.
     */
    private void suspectReplacement(ListedFile file, Verdict verdict) throws IOException {
      if (InputNames.isMerged(file.name()) && history.anyVanished() != null) {
        verdict.earlier = history.anyVanished();
        verdict.doubt = "is a merged file, but the log of its table does not say of which files";
        return;
      }
      ReadLog.Entry gone = history.predecessorOf(file);
      if (gone == null) {
        return;
      }
      Path folder = new Path(file.identity).getParent();
      Path table = UserPaths.tableOf(folder);
      // What is appended after an overwrite has replaced nothing. And a table's rows may be dropped
      // once they are old, but then the oldest go first.
      if (FileNames.isAppended(file.name())
          && (overwritten.contains(InputNames.overwriteUnit(file.identity))
              || !history.hasOutlived(gone, table.toString()))) {
        return;
      }
      Path success = new Path(table, FileOutputCommitter.SUCCEEDED_FILE_NAME);
      boolean parts =
          FileNames.isPart(file.name()) || FileNames.isPart(FileNames.nameOf(gone.path));
      if ((parts || !table.equals(folder))
          && (history.hasReadFiles() || (parts && new FileOps(success, conf).exists(success)))
          && !Comparison.isStillThere(gone, conf)) {
        verdict.earlier = gone;
        verdict.doubt =
            "has replaced the files that earlier runs read in its folder, such as "
                + FileNames.nameOf(gone.path);
      }
    }

    private void passOver(ListedFile file, Verdict verdict) {
      ReadLog.Entry entry = entryOf(file, verdict);
      entry.was = requireNonNull(verdict.earlier).path;
      note(entry);
    }

    private ReadLog.Entry entryOf(ListedFile file, Verdict verdict) {
      ReadLog.Entry entry = ReadHistory.entryOf(file, verdict.print);
      entry.again = history.knowsPathOf(file);
      return entry;
    }

    private ReadLog.Entry entryOf(ListedFile file) {
      return entryOf(file, new Verdict(null));
    }
  }
}
