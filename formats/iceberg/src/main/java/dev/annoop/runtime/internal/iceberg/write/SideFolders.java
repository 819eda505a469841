package dev.annoop.runtime.internal.iceberg.write;

import dev.annoop.runtime.internal.iceberg.catalog.NamedTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdateProperties;
import org.jspecify.annotations.Nullable;

/**
 * Brings side outputs to hidden folders of the table's location. They wait in {@code _annoop} until
 * the run's commit, which notes them in a property of the table. So if the run dies after that, the
 * next one can move them.
 */
public final class SideFolders {
  public static final String WAITING = "side-";

  /** A run's id follows this, and the value says whether the files are to replace earlier ones. */
  private static final String PROPERTY = "annoop.side-outputs.";

  /** Stands before the run's id in the name of each file, and so tells it from other programs'. */
  private static final String MARK = "-" + RunFolder.PREFIX;

  private final NamedTable table;

  public SideFolders(NamedTable table) {
    this.table = table;
  }

  private Path waiting(String location, String run) throws IOException {
    return new Path(Kept.folderOf(table, location), WAITING + run);
  }

  /**
   * Copies a run's folders to where they wait. Each file gets the run's id, and so never replaces
   * another.
   */
  public void bring(List<Path> folders, String location, String run) throws IOException {
    Path waiting = waiting(location, run);
    for (Path folder : folders) {
      for (Map.Entry<String, Path> file : filesBelow(folder).entrySet()) {
        Path from = file.getValue();
        Path beside =
            new Path(new Path(waiting, folder.getName()), new Path(null, null, file.getKey()))
                .getParent();
        Path to =
            new Path(
                beside,
                new Path(
                    null, null, from.getName().replaceFirst("^(part|[^.]*)", "$1" + MARK + run)));
        FileUtil.copy(table.store(from), from, table.store(to), to, false, table.conf);
      }
    }
  }

  /** By their relative paths. */
  private Map<String, Path> filesBelow(Path folder) throws IOException {
    Map<String, Path> files = new TreeMap<>();
    for (FileStatus entry : table.list(folder)) {
      String name = entry.getPath().getName();
      if (entry.isDirectory()) {
        filesBelow(entry.getPath()).forEach((below, file) -> files.put(name + "/" + below, file));
      } else if (!name.startsWith(".")) {
        files.put(name, entry.getPath());
      }
    }
    return files;
  }

  /**
   * Adds a run's note to its commit, and takes out those that have been dealt with.
   *
   * @param run null if it has no side outputs and replaces none
   */
  public void note(Transaction transaction, @Nullable String run, boolean replaces)
      throws IOException {
    UpdateProperties update = null;
    for (String earlier : runsIn(transaction.table())) {
      Path folder = waiting(transaction.table().location(), earlier);
      if (!table.store(folder).exists(folder)) {
        update =
            (update == null ? transaction.updateProperties() : update).remove(PROPERTY + earlier);
      }
    }
    if (run != null) {
      Path folder = waiting(transaction.table().location(), run);
      table.store(folder).mkdirs(folder);
      update =
          (update == null ? transaction.updateProperties() : update)
              .set(PROPERTY + run, Boolean.toString(replaces));
    }
    if (update != null) {
      update.commit();
    }
  }

  private static List<String> runsIn(Table noted) {
    return noted.properties().keySet().stream()
        .filter(key -> key.matches(Pattern.quote(PROPERTY) + "\\w+"))
        .map(key -> key.substring(PROPERTY.length()))
        .sorted()
        .toList();
  }

  /** Moves those of all runs that have committed. */
  public void publish(Table noted) throws IOException {
    for (String run : runsIn(noted)) {
      publish(noted.location(), run, Boolean.parseBoolean(noted.properties().get(PROPERTY + run)));
    }
  }

  public void publish(String location, String run, boolean replaces) throws IOException {
    Path waiting = waiting(location, run);
    FileSystem store = table.store(waiting);
    if (!store.exists(waiting)) {
      return;
    }
    for (Path file : replaces ? in(location) : List.<Path>of()) {
      if (!file.getName().contains(run)) {
        deleteWithEmptyFolders(file, table.path(location));
      }
    }
    for (Map.Entry<String, Path> file : filesBelow(waiting).entrySet()) {
      Path to = new Path(table.path(location), new Path(null, null, file.getKey()));
      store.mkdirs(to.getParent());
      // Another run may be moving them too.
      IOException failure = null;
      try {
        store.rename(file.getValue(), to);
      } catch (IOException e) {
        failure = e;
      }
      if (!store.exists(to)) {
        throw new IOException("a side output cannot be moved to " + to, failure);
      }
    }
    table.delete(waiting);
  }

  private void deleteWithEmptyFolders(Path file, Path top) throws IOException {
    table.delete(file);
    for (Path folder = file.getParent();
        folder.depth() > top.depth() && table.list(folder).isEmpty();
        folder = folder.getParent()) {
      table.delete(folder);
    }
  }

  /** The files of side outputs that a table has. */
  public List<Path> in(String location) throws IOException {
    Path kept = Kept.folderOf(table, location);
    List<Path> files = new ArrayList<>();
    for (FileStatus entry : table.list(kept.getParent())) {
      String name = entry.getPath().getName();
      if (entry.isDirectory() && name.startsWith("_") && !name.equals(kept.getName())) {
        files.addAll(filesBelow(entry.getPath()).values());
      }
    }
    files.removeIf(file -> !file.getName().contains(MARK));
    return files;
  }

  public void abort(String location, String run) throws IOException {
    table.delete(waiting(location, run));
  }
}
