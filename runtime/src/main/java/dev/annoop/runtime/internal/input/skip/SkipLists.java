package dev.annoop.runtime.internal.input.skip;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.files.FileOps;
import dev.annoop.runtime.internal.files.Json;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.settings.Destination;
import dev.annoop.runtime.internal.settings.InputSpec;
import dev.annoop.runtime.internal.spi.FatalException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Collection;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.TaskAttemptID;

/**
 * The lists of skipped items in a run's work folder. A task's list counts once the task has
 * committed, so retries and speculation add nothing. Its name holds its {@link SkipCounts}, so that
 * one listing gives the job's.
 */
public final class SkipLists {
  /** Where the lists end up in the output. */
  public static final String FOLDER = "_skipped";

  private static final String BEFORE_COUNTS = "@";

  private final FileOps store;
  private final Path pending;
  private final Path committed;

  public SkipLists(Destination destination, Configuration conf) throws IOException {
    Path folder = folderIn(new Path(destination.workFolder));
    this.store = new FileOps(folder, conf);
    this.pending = new Path(folder, "pending");
    this.committed = new Path(folder, "committed");
  }

  public static Path folderIn(Path workFolder) {
    return new Path(workFolder, "skips");
  }

  JsonGenerator open(TaskAttemptID attempt) throws IOException {
    return Json.to(store.create(new Path(pending, attempt.toString())));
  }

  void commit(TaskAttemptID attempt, SkipCounts counts) throws IOException {
    store.makeFolder(committed);
    store.move(
        new Path(pending, attempt.toString()),
        new Path(committed, attempt + BEFORE_COUNTS + counts));
  }

  /** For each task, the list of its last attempt: a map task runs again if its node is lost. */
  private SortedMap<Integer, FileStatus> lists() throws IOException {
    SortedMap<Integer, FileStatus> lists = new TreeMap<>();
    for (FileStatus list : store.list(committed)) {
      int task =
          TaskAttemptID.forName(list.getPath().getName().split(BEFORE_COUNTS, 2)[0])
              .getTaskID()
              .getId();
      lists.merge(
          task,
          list,
          (one, other) -> one.getModificationTime() > other.getModificationTime() ? one : other);
    }
    return lists;
  }

  private static SkipCounts sum(Collection<FileStatus> lists) {
    SkipCounts total = new SkipCounts();
    lists.forEach(list -> total.add(list.getPath().getName().split(BEFORE_COUNTS, 2)[1]));
    return total;
  }

  SkipCounts ofOthers(TaskAttemptID attempt) throws IOException {
    SortedMap<Integer, FileStatus> lists = lists();
    lists.remove(attempt.getTaskID().getId());
    return sum(lists.values());
  }

  public void checkComplete(long leastTasks) throws IOException {
    if (lists().size() < leastTasks) {
      throw new FatalException(
          "The result is incomplete: a task's list of skipped input was removed while the job"
              + " ran.");
    }
  }

  /** Once all map tasks have ended, refuses a job that is past a limit. */
  public void checkLimits(InputSpec input) throws IOException {
    Collection<FileStatus> lists = lists().values();
    SkipCounts total = sum(lists);
    String excess;
    if (total.partialFiles != 0) {
      excess =
          "Only some chunks of a large file are bad, and a file counts whole or not at all. Exclude"
              + " it.";
    } else if (total.badFiles > input.badFiles.among(total.files)) {
      excess = Skips.excess(total.badFiles + " of " + total.files, "file", input.badFiles);
    } else if (total.badRecords > input.badRecords.among(total.records)) {
      excess = Skips.excess(total.badRecords + " of " + total.records, "record", input.badRecords);
    } else {
      return;
    }
    throw new FatalException(excess + " Among the skipped: " + firstLines(lists));
  }

  private String firstLines(Collection<FileStatus> lists) throws IOException {
    StringJoiner lines = new StringJoiner(" ");
    for (FileStatus list :
        lists.stream().filter(any -> any.getLen() > 0).limit(3).collect(toList())) {
      try (BufferedReader in =
          new BufferedReader(new InputStreamReader(store.open(list.getPath()), UTF_8))) {
        lines.add(in.readLine());
      }
    }
    return lines.toString();
  }

  /** The identities of the whole files that the lists in a result name. */
  public static Set<String> badFilesIn(Path result, FileOps store) throws IOException {
    Set<String> files = new HashSet<>();
    for (FileStatus list :
        store.list(new Path(result, FOLDER), name -> !FileNames.isChecksum(name))) {
      try (JsonParser json = Json.from(store.open(list.getPath()))) {
        String file = "";
        while (json.nextValue() != null) {
          if ("file".equals(json.currentName())) {
            file = json.getText();
          } else if ("place".equals(json.currentName()) && json.getText().equals("file")) {
            files.add(UserPaths.identity(new Path(file), store.conf));
          }
        }
      }
    }
    return files;
  }

  /** Moves the lists that are not empty into the result. */
  public void moveTo(Path result) throws IOException {
    Path folder = new Path(result, FOLDER);
    for (Map.Entry<Integer, FileStatus> list : lists().entrySet()) {
      if (list.getValue().getLen() > 0) {
        store.makeFolder(folder);
        store.move(
            list.getValue().getPath(),
            new Path(folder, String.format(Locale.ROOT, "part-m-%05d.jsonl", list.getKey())));
      }
    }
  }
}
