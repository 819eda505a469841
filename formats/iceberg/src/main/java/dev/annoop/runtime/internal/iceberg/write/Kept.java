package dev.annoop.runtime.internal.iceberg.write;

import static java.util.stream.Collectors.joining;

import dev.annoop.runtime.internal.iceberg.catalog.Lineage;
import dev.annoop.runtime.internal.iceberg.catalog.NamedTable;
import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.sink.Checkpoint;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.hadoop.HadoopFileIO;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/**
 * What Annoop keeps in a table besides its rows: files in {@code _annoop}, which never change, and
 * a list of those that go with a snapshot. Each of Annoop's snapshots has the list in its summary,
 * so that a rollback restores it. The table's properties have the latest too, since another program
 * may expire all of those snapshots.
 */
public final class Kept implements Checkpoint {
  /** What the names of the files of deleted keys start with. */
  public static final String DELETED = "deleted-";

  /** The format's version, and then each file as {@code name:length}, with spaces between. */
  private static final String LIST = "annoop.checkpoint";

  /** The snapshot that the list in the table's properties goes with. */
  private static final String SNAPSHOT = "annoop.checkpoint.snapshot";

  private static final String VERSION = "1";
  private static final Pattern ENTRY = Pattern.compile("((?:read|deleted)-[\\w.-]+):(\\d{1,18})");

  private final NamedTable table;
  private final Path folder;
  private final boolean isUsed;

  /** The list of Annoop's last run. */
  private final String lastList;

  /** Null if it is not known which list goes with the current snapshot. */
  private @Nullable SortedMap<String, Long> files;

  /** Finds the list that goes with the current snapshot. */
  public Kept(NamedTable table, TableMetadata metadata) throws IOException {
    this.table = table;
    folder = folderOf(table, metadata.location());
    isUsed = metadata.properties().containsKey(LIST);
    lastList = metadata.property(LIST, VERSION);
    String list = listOf(metadata);
    files = list == null ? null : parse(list);
  }

  public static Path folderOf(NamedTable table, String location) throws IOException {
    return new Path(table.path(location), "_annoop");
  }

  private @Nullable String listOf(TableMetadata metadata) {
    Lineage lineage = new Lineage(metadata, new HadoopFileIO(table.conf));
    Snapshot root = null;
    Snapshot snapshot = metadata.currentSnapshot();
    for (Long id = snapshot == null ? null : snapshot.snapshotId();
        id != null;
        id = snapshot.parentId()) {
      if (isUsed && id.toString().equals(metadata.properties().get(SNAPSHOT))) {
        return metadata.properties().get(LIST);
      }
      // Only a table that has had a list is worth a search through its old metadata.
      snapshot = isUsed ? lineage.find(id) : metadata.snapshot(id);
      if (snapshot == null) {
        return isUsed ? null : VERSION;
      }
      root = snapshot;
      if (hasList(snapshot)) {
        return snapshot.summary().get(LIST);
      }
      if (isUsed && mayCopyARun(snapshot, lineage)) {
        return null;
      }
    }
    // REPLACE TABLE starts a new history, perhaps with the same rows.
    return isUsed && root != null && !isOlderThanLastRun(root, metadata, lineage) ? null : VERSION;
  }

  private static boolean isOlderThanLastRun(
      Snapshot snapshot, TableMetadata metadata, Lineage lineage) {
    Snapshot last = lineage.find(PropertyUtil.propertyAsLong(metadata.properties(), SNAPSHOT, 0));
    return last != null && snapshot.timestampMillis() < last.timestampMillis();
  }

  private static boolean hasList(Snapshot snapshot) {
    return snapshot.summary() != null && snapshot.summary().containsKey(LIST);
  }

  /** A snapshot that is cherry-picked has the rows of its source, but not its list. */
  private static boolean mayCopyARun(Snapshot snapshot, Lineage lineage) {
    String id =
        snapshot.summary() == null
            ? null
            : snapshot.summary().get(SnapshotSummary.SOURCE_SNAPSHOT_ID_PROP);
    Snapshot source = id == null ? null : lineage.find(Long.parseLong(id));
    return id != null && (source == null || hasList(source));
  }

  private static SortedMap<String, Long> parse(String list) throws Refusal {
    SortedMap<String, Long> files = new TreeMap<>();
    List<String> words = List.of(list.split(" ", -1));
    for (String word : words.subList(1, words.size())) {
      Matcher entry = ENTRY.matcher(word);
      if (entry.matches()) {
        files.put(entry.group(1), Long.valueOf(entry.group(2)));
      }
    }
    if (!words.get(0).equals(VERSION) || files.size() != words.size() - 1) {
      throw Refusal.of("its %s is damaged, or of a later version of Annoop.", LIST);
    }
    return files;
  }

  /** The names of the files that any snapshot needs. */
  public static Set<String> namedIn(TableMetadata metadata) throws Refusal {
    Set<String> names =
        new HashSet<>(parse(metadata.properties().getOrDefault(LIST, VERSION)).keySet());
    for (Snapshot snapshot : metadata.snapshots()) {
      names.addAll(
          parse(
                  snapshot.summary() == null
                      ? VERSION
                      : snapshot.summary().getOrDefault(LIST, VERSION))
              .keySet());
    }
    return names;
  }

  /** Whether a file in the folder is one that a list may name. */
  public static boolean isListable(String name) {
    return ENTRY.matcher(name + ":0").matches();
  }

  private SortedMap<String, Long> known() throws Refusal {
    if (files == null) {
      throw Refusal.of(
          "Nothing tells which input %s holds: it has been replaced, or Annoop's snapshots have"
              + " been cherry-picked or have all expired. To go on from Annoop's last run, set its"
              + " property %s to the id of its current snapshot. Otherwise rebuild it with"
              + " --only-new --overwrite=all.",
          table.name, SNAPSHOT);
    }
    return files;
  }

  /** The length of each file whose name starts so. */
  public SortedMap<String, Long> withPrefix(String prefix) throws Refusal {
    return new TreeMap<>(known().subMap(prefix, prefix + Character.MAX_VALUE));
  }

  public Path existing(String name) throws IOException {
    if (!table.store(folder).exists(pathOf(name))) {
      throw FatalException.of(
          "%s is missing. If its snapshot has just expired, run the job again. Otherwise restore"
              + " the file, or rebuild the table with --only-new --overwrite=all.",
          pathOf(name));
    }
    return pathOf(name);
  }

  private Path pathOf(String name) {
    return new Path(folder, name);
  }

  @Override
  public Map<String, Long> parts() throws Refusal {
    return withPrefix("read-");
  }

  @Override
  public InputStream open(String part) throws IOException {
    return table.store(folder).open(existing(part));
  }

  @Override
  public String describe(String part) {
    return pathOf(part).toString();
  }

  /** Drops the files whose names start so, for a run that replaces all rows. */
  public void clear(String prefix) throws Refusal {
    files = files == null ? parse(lastList) : files;
    files.keySet().removeIf(name -> name.startsWith(prefix));
  }

  /** Changes the list that {@link #commit} will store. */
  public void replace(Collection<String> gone, Map<String, Long> added) throws Refusal {
    if (!gone.isEmpty() || !added.isEmpty()) {
      known().keySet().removeAll(new HashSet<>(gone));
      known().putAll(added);
    }
  }

  /**
   * The same for a change of the checkpoint.
   *
   * @param written gets each new file
   */
  public void apply(Change change, List<Path> written) throws IOException {
    Map<String, Long> added = new HashMap<>();
    List<String> gone =
        change.apply(
            this,
            part -> {
              added.put(part, 0L);
              written.add(pathOf(part));
              return table.store(folder).create(pathOf(part));
            });
    for (Map.Entry<String, Long> part : added.entrySet()) {
      part.setValue(table.store(folder).getFileStatus(pathOf(part.getKey())).getLen());
    }
    replace(gone, added);
  }

  private @Nullable String list() {
    return files == null || (files.isEmpty() && !isUsed)
        ? null
        : files.entrySet().stream()
            .map(file -> " " + file.getKey() + ":" + file.getValue())
            .collect(joining("", VERSION, ""));
  }

  /** Adds a snapshot to the transaction, with the list. */
  public void commit(SnapshotUpdate<?> update, Transaction transaction) {
    String list = list();
    if (list != null) {
      update.set(LIST, list);
    }
    update.set("engine-name", "annoop");
    update.commit();
    anchor(transaction);
  }

  /** Ties the list to the current snapshot, so that all earlier ones may expire. */
  public void anchor(Transaction transaction) {
    String list = list();
    Snapshot current = transaction.table().currentSnapshot();
    if (list != null
        && current != null
        && !Long.toString(current.snapshotId())
            .equals(transaction.table().properties().get(SNAPSHOT))) {
      transaction
          .updateProperties()
          .set(LIST, list)
          .set(SNAPSHOT, Long.toString(current.snapshotId()))
          .commit();
    }
  }
}
