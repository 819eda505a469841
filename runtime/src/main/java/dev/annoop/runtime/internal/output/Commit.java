package dev.annoop.runtime.internal.output;

import java.io.IOException;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.fs.Path;

/**
 * What a run changes in its output folder, as a value: the files that it adds and removes, and what
 * must still be true when it does. {@link Publisher} applies any commit, and undoes any.
 */
final class Commit {
  /** Publishing also fails if an added path has appeared since the run began. */
  enum Condition {
    /** No other run has published to the folder since this one began. */
    FIRST_TO_PUBLISH,
    /** Nothing else has put part files at the top of the folder. */
    NO_NEW_PARTS
  }

  private static final String ADDED = "+";
  private static final String REMOVED = "-";

  /** The relative path of each file and folder of the result. */
  final NavigableSet<String> added;

  /** The fewest relative paths that cover what goes. */
  final NavigableSet<String> removed;

  final Set<Condition> conditions;

  Commit(Collection<String> added, Collection<String> removed, Set<Condition> conditions) {
    this.added = new TreeSet<>(added);
    this.removed = new TreeSet<>(removed);
    this.conditions = conditions;
  }

  /** The conditions are not saved, since they are checked before. */
  void save(FileOps store, Path file) throws IOException {
    Map<String, String> entries = new HashMap<>();
    added.forEach(name -> entries.put(ADDED + name, ""));
    removed.forEach(name -> entries.put(REMOVED + name, ""));
    store.save(file, entries);
  }

  static Commit load(FileOps store, Path file) throws IOException {
    Commit commit =
        new Commit(Collections.emptySet(), Collections.emptySet(), Collections.emptySet());
    store
        .load(file)
        .keySet()
        .forEach(
            entry ->
                (entry.startsWith(ADDED) ? commit.added : commit.removed).add(entry.substring(1)));
    return commit;
  }
}
