package dev.annoop.runtime.internal.output;

import java.io.IOException;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.apache.hadoop.fs.Path;

/**
 * What a run changes in its output folder, as a value: the files that it adds and removes, and what
 * must still be true when it does. {@link Publisher} applies any commit, and recovers any.
 */
final class Commit {
  private static final String ADDED = "+";
  private static final String REMOVED = "-";
  private static final String FINAL = "final";

  /** The relative path of each file and folder of the result. */
  final NavigableSet<String> added;

  /** The fewest relative paths that cover what goes. */
  final NavigableSet<String> removed;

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
   * The relative paths at which no file may have appeared since the run began, beside those that it
   * adds.
   */
  Predicate<String> claimed = name -> false;

  Commit(Collection<String> added, Collection<String> removed) {
    this.added = new TreeSet<>(added);
    this.removed = new TreeSet<>(removed);
  }

  /** The conditions are not saved, since they are checked before. */
  void save(FileOps store, Path file) throws IOException {
    Map<String, String> entries = new HashMap<>();
    added.forEach(name -> entries.put(ADDED + name, ""));
    removed.forEach(name -> entries.put(REMOVED + name, ""));
    if (isFinal) {
      entries.put(FINAL, "");
    }
    store.save(file, entries);
  }

  static Commit load(FileOps store, Path file) throws IOException {
    Commit commit = new Commit(Collections.emptySet(), Collections.emptySet());
    Set<String> entries = store.load(file).keySet();
    commit.isFinal = entries.remove(FINAL);
    entries.forEach(
        entry -> (entry.startsWith(ADDED) ? commit.added : commit.removed).add(entry.substring(1)));
    return commit;
  }
}
