package dev.annoop.runtime.internal.input.list;

import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.spi.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Finds the tables whose files mean more than their rows. Their folders also hold rows that were
 * deleted or never committed, and only the table's own log says which.
 */
public final class ManagedTables {
  private static final Pattern HIVE_ACID =
      Pattern.compile("(base_\\d+|(delete_)?delta_\\d+_\\d+(_\\d+)?)(_v\\d+)?");
  private static final String ICEBERG = "metadata";

  private static final String UUID = "\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}";

  // These two are known by the names of their data files, which costs no request.
  private static final Pattern PAIMON_BUCKET = Pattern.compile("bucket-(\\d+|postpone)");
  private static final Pattern PAIMON_FILE = Pattern.compile(".*" + UUID + "-\\d+\\..+");
  private static final Pattern DUCKLAKE_FILE =
      Pattern.compile("ducklake-" + UUID + "(-delete)?\\.(parquet|puffin)");

  /** The folders that mark a table, and the kind that each marks. */
  private static final Map<String, String> MARKS = new HashMap<>();

  static {
    MARKS.put("_delta_log", "a Delta table");
    MARKS.put("_spark_metadata", "the output of a Spark stream");
    MARKS.put(".hoodie", "a Hudi table");
    MARKS.put(ICEBERG, "an Iceberg table");
  }

  private final Map<String, String> kindByRoot = new HashMap<>();
  private final Set<String> listed = new HashSet<>();
  private final Set<String> seen = new HashSet<>();

  ManagedTables() {}

  /** Refuses an output that is such a table, lies in one, or holds one of these relative paths. */
  public static void checkOutput(Path output, Collection<String> content, Configuration conf)
      throws IOException {
    ManagedTables tables = new ManagedTables();
    try (Folders folders = new Folders(conf, false)) {
      List<String> marks =
          content.stream()
              .filter(name -> isMark(FileNames.nameOf(name)))
              .map(name -> output + "/" + name)
              .collect(toList());
      tables.probe(marks, folders);
      content.forEach(name -> tables.noticeName(output + "/" + name));
      tables.lookAbove(Collections.singletonList(output + "/"), folders);
    }
    // A run keeps its scratch files in its table if that is in an encryption zone.
    if (!tables.kindByRoot.isEmpty()
        && !output.toString().contains("/" + FileNames.SCRATCH_PREFIX)) {
      Map.Entry<String, String> table = tables.kindByRoot.entrySet().iterator().next();
      String root = UserPaths.display(table.getKey());
      throw Refusal.of(
          "Cannot write to %s: %s is %s, which only its own writer can change. %s.",
          UserPaths.display(output),
          root,
          table.getValue(),
          table.getValue().equals(MARKS.get(ICEBERG))
              ? "Name it iceberg:" + root + ", or choose another folder"
              : "Choose another folder");
    }
  }

  private static boolean isMark(String name) {
    return MARKS.containsKey(name) || HIVE_ACID.matcher(name).matches();
  }

  /** A local link is followed to where the file really is. */
  static String placeOf(ListedFile file) {
    return UserPaths.isLocal(file.path) ? file.identity : file.path;
  }

  /** Returns null above the root, which for a Hadoop archive is the archive. */
  static @Nullable String parent(String path) {
    int slash = path.lastIndexOf('/');
    return slash <= 0
            || path.charAt(slash - 1) == '/'
            || slash == path.indexOf(':') + 1
            || (path.startsWith("har:") && path.endsWith(".har"))
        ? null
        : path.substring(0, slash);
  }

  /** Notes the tables that the children of a listed folder reveal. */
  void notice(ListedFile folder, List<ListedFile> children, Folders folders) throws IOException {
    listed.add(placeOf(folder));
    for (ListedFile child : children) {
      noticeMark(placeOf(folder), child, folders);
      noticeName(placeOf(child));
    }
  }

  /** Notes the table of a data file whose path shows who wrote it. */
  private void noticeName(String path) {
    int slash = path.lastIndexOf('/');
    // Every listed file comes here, so the patterns run only where they may match.
    boolean mayBeDuckLakes = path.startsWith("ducklake-", slash + 1);
    int folderStart = path.lastIndexOf('/', slash - 1) + 1;
    if (mayBeDuckLakes && DUCKLAKE_FILE.matcher(FileNames.nameOf(path)).matches()) {
      noteTable(parent(path), "a DuckLake table");
    } else if (path.startsWith("bucket-", folderStart)
        && slash > folderStart
        && PAIMON_BUCKET.matcher(path.substring(folderStart, slash)).matches()
        && PAIMON_FILE.matcher(FileNames.nameOf(path)).matches()) {
      noteTable(parent(path.substring(0, slash)), "a Paimon table");
    }
  }

  /** Notes the table that is this folder, or that has it as a partition. */
  private void noteTable(@Nullable String folder, String kind) {
    if (folder != null && FileNames.nameOf(folder).contains("=") && parent(folder) != null) {
      noteTable(parent(folder), kind);
    } else if (folder != null) {
      kindByRoot.put(folder, kind);
    }
  }

  private void noticeMark(String root, ListedFile child, Folders folders) throws IOException {
    if (child.folder
        && isMark(child.name())
        && (!child.name().equals(ICEBERG)
            || folders.children(Collections.singletonList(child)).get(0).stream()
                .anyMatch(file -> file.name().contains(".metadata.json")))) {
      kindByRoot.put(root, MARKS.getOrDefault(child.name(), "a transactional table of Hive's"));
    }
  }

  /** Looks for the marks in those of the folders above these paths that have not been listed. */
  void lookAbove(List<String> paths, Folders folders) throws IOException {
    List<String> marks = new ArrayList<>();
    for (String path : paths) {
      noticeName(path);
      for (String folder = parent(path);
          folder != null && seen.add(folder);
          folder = parent(folder)) {
        for (String mark :
            listed.contains(folder) ? Collections.<String>emptySet() : MARKS.keySet()) {
          marks.add(folder + "/" + mark);
        }
      }
      // Hive's files lie right in these folders.
      for (String folder : Arrays.asList(path, parent(path))) {
        if (folder != null && HIVE_ACID.matcher(FileNames.nameOf(folder)).matches()) {
          marks.add(folder);
        }
      }
    }
    probe(marks, folders);
  }

  private void probe(List<String> marks, Folders folders) throws IOException {
    List<Optional<ListedFile>> found = folders.findFolders(marks);
    for (int i = 0; i < marks.size(); i++) {
      String root = parent(marks.get(i));
      try {
        if (root != null && found.get(i).isPresent()) {
          noticeMark(root, found.get(i).get(), folders);
        }
      } catch (IOException e) {
        if (!Folders.isForbidden(e)) {
          throw e;
        }
      }
    }
  }

  /** Refuses a file that lies in a table that has been found. */
  void check(ListedFile file) throws Refusal {
    for (String folder = kindByRoot.isEmpty() ? null : parent(placeOf(file));
        folder != null;
        folder = parent(folder)) {
      String kind = kindByRoot.get(folder);
      // An Iceberg table's side outputs are plain files.
      if (kind == null
          || (kind.equals(MARKS.get(ICEBERG)) && placeOf(file).startsWith("/_", folder.length()))) {
        continue;
      }
      String shown = UserPaths.display(folder);
      throw Refusal.of(
          "Input %s is %s, whose files may also hold deleted and repeated rows. %s, or read all"
              + " that the files hold with --bare-files.",
          shown,
          kind,
          kind.equals(MARKS.get(ICEBERG))
              ? "Name it iceberg:" + shown
              : "Export it with its own engine");
    }
  }
}
