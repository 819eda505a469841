package dev.annoop.runtime.internal.output.publish;

import dev.annoop.runtime.internal.files.FileOps;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * What a run changes in its output folder, as a value: the files that it adds and removes, and what
 * must still be true when it does. All paths are relative.
 */
public final class Commit {
  private static final char ADDED = '+';
  private static final char REMOVED = '-';
  private static final char EMPTIED = '/';
  private static final char MARK = '!';
  private static final String FINAL = "final";

  /**
   * The {@link OutputSnapshot#stamp} of each file and folder of the result, by the path under which
   * it waits there.
   */
  public final NavigableMap<String, String> added = new TreeMap<>();

  /** The files that go. */
  final NavigableSet<String> removed = new TreeSet<>();

  /** The folders that go if nothing is left in them, and the work of dead runs. */
  final NavigableSet<String> emptied = new TreeSet<>();

  /** The {@link SwapMarks} that stand while the files move. */
  final NavigableSet<String> marks = new TreeSet<>();

  /**
   * Whether it is finished, and not undone, once it is saved. Readers then never see a file that is
   * taken back.
   */
  boolean isFinal;

  /**
   * Whether no other run may have published since this one began. Otherwise, none may have replaced
   * the whole folder.
   */
  boolean isExclusive;

  /**
   * The paths at which no file may have appeared since the run began, beside those that it adds.
   */
  Predicate<String> mustStayFree = name -> false;

  /** For a new folder that spells a partition's value in another way, the one that it replaces. */
  final Map<String, String> predecessors = new HashMap<>();

  Commit(Map<String, FileStatus> result) {
    added.putAll(OutputSnapshot.stamps(result));
  }

  /** Has these files and folders of the output go. */
  void remove(Map<String, FileStatus> entries) {
    entries.forEach(
        (name, entry) -> {
          if (!entry.isDirectory()) {
            removed.add(name);
          } else if (!addsFolder(name)) {
            emptied.add(name);
          }
        });
  }

  /** Goes by the length alone, since an object store gives a moved file a new time. */
  boolean mayHaveAdded(String staged, FileStatus file) {
    String stamp = added.getOrDefault(staged, "");
    return stamp.isEmpty() || stamp.startsWith(file.getLen() + " ");
  }

  boolean addsFolder(String name) {
    return OutputSnapshot.FOLDER.equals(added.get(name));
  }

  /** Saves what recovery needs. The conditions have been checked by then. */
  void save(FileOps store, Path file) throws IOException {
    Map<String, String> entries = new HashMap<>();
    added.forEach((name, stamp) -> entries.put(ADDED + name, stamp));
    removed.forEach(name -> entries.put(REMOVED + name, ""));
    emptied.forEach(name -> entries.put(EMPTIED + name, ""));
    marks.forEach(name -> entries.put(MARK + name, ""));
    if (isFinal) {
      entries.put(FINAL, "");
    }
    store.save(file, entries);
  }

  static Commit load(FileOps store, Path file) throws IOException {
    Commit commit = new Commit(Collections.emptyMap());
    for (Map.Entry<String, String> entry : store.load(file).entrySet()) {
      String name = entry.getKey().substring(1);
      switch (entry.getKey().charAt(0)) {
        case ADDED:
          commit.added.put(name, entry.getValue());
          break;
        case REMOVED:
          commit.removed.add(name);
          break;
        case EMPTIED:
          commit.emptied.add(name);
          break;
        case MARK:
          commit.marks.add(name);
          break;
        default:
          commit.isFinal |= entry.getKey().equals(FINAL);
      }
    }
    return commit;
  }
}
