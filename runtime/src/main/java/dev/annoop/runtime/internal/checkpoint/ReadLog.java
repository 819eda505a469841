package dev.annoop.runtime.internal.checkpoint;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.core.JsonParser;
import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.files.FileOps;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.input.list.ListedFile;
import dev.annoop.runtime.internal.input.list.MergeLog;
import dev.annoop.runtime.internal.input.skip.SkipLists;
import dev.annoop.runtime.internal.output.publish.WorkFolder;
import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * The input files that a table's rows have come from, in {@code _annoop/}. Each run adds one file
 * of JSON lines with its data. That file takes in the latest ones that are not much larger, so
 * there are always few, and an entry is copied only a few times in its life.
 */
public final class ReadLog {
  public static final String FOLDER = MergeLog.FOLDER;
  private static final Pattern NAME = Pattern.compile("read-(\\d{10})-\\w+\\.jsonl");

  /** How the name starts of the mark that stands while a run's rows move in before its file. */
  private static final String ADDING = ".adding-";

  /** One input file as it was when a run took it. */
  static final class Entry {
    String path = "";
    long length;
    long time;

    /** As in {@link Fingerprint}. The digest is empty where none was taken, as in version 1. */
    long start;

    String digest = "";

    /** The path under which its rows were read, if the run has only noted this one. */
    @Nullable String was;

    /** Whether it was skipped as bad. */
    boolean bad;

    /** Whether the path had an earlier entry. */
    boolean again;

    /** The merged file that now holds its rows, if any. Only a run's own list has this. */
    @Nullable Entry merged;

    static Entry of(ListedFile file, @Nullable Fingerprint print) {
      Entry entry = new Entry();
      entry.path = file.identity;
      entry.length = file.length;
      entry.time = file.time;
      if (print != null) {
        entry.start = print.start;
        entry.digest = print.digest;
      }
      return entry;
    }

    /** Tells apart the files that have had one path. */
    String key() {
      return length + " " + time + " " + path;
    }

    boolean gaveRows() {
      return !bad && length > 0;
    }

    boolean hasStamp(long itsLength, long itsTime) {
      return length == itsLength && time == itsTime;
    }

    void writeTo(Writer out) throws IOException {
      out.write(json() + "\n");
    }

    private String json() {
      return "{\"path\":"
          + Escapes.json(path)
          + ",\"length\":"
          + length
          + ",\"time\":"
          + time
          + (digest.isEmpty() ? "" : ",\"start\":" + start + ",\"digest\":" + Escapes.json(digest))
          + (was == null ? "" : ",\"was\":" + Escapes.json(was))
          + (bad ? ",\"bad\":true" : "")
          + (again ? ",\"again\":true" : "")
          + (merged == null ? "" : ",\"merged\":" + merged.json())
          + "}";
    }
  }

  final FileOps store;
  final Path table;
  private final Path folder;

  public ReadLog(FileOps store, Path output) {
    this.store = store;
    this.table = output;
    this.folder = new Path(output, FOLDER);
  }

  /** Whether a path that is relative to the table is of the log. */
  public static boolean holds(String name) {
    return UserPaths.isWithin(name, FOLDER);
  }

  public Path addingMark(WorkFolder work) {
    return new Path(folder, ADDING + work.id());
  }

  private List<FileStatus> addingMarks() throws IOException {
    return store.list(folder, name -> name.startsWith(ADDING));
  }

  /** Refuses a table that has some of a run's rows, if nothing is left to add the others from. */
  public void checkWhole() throws IOException {
    for (FileStatus mark : addingMarks()) {
      String id = mark.getPath().getName().substring(ADDING.length());
      if (WorkFolder.all(store, table).stream().anyMatch(run -> run.id().equals(id))) {
        continue;
      }
      if (files().stream().anyMatch(file -> file.getPath().getName().contains(id))) {
        store.delete(mark.getPath());
      } else if (store.exists(mark.getPath())) {
        throw Refusal.of(
            "A run died while it added rows to %s, and its work has been deleted. Delete each file"
                + " of the table that has %s in its name, %s last. The next run then reads that"
                + " input again.",
            UserPaths.display(table), id, UserPaths.display(mark.getPath()));
      }
    }
  }

  /**
   * From the oldest to the latest. Refuses a name that a later version may have given a meaning.
   */
  List<FileStatus> files() throws IOException {
    return files(NAME);
  }

  public List<FileStatus> files(Pattern kind) throws IOException {
    List<FileStatus> files = new ArrayList<>(store.list(folder));
    files.removeIf(file -> FileNames.isHidden(file.getPath().getName()));
    for (FileStatus file : files) {
      if (!NAME.matcher(file.getPath().getName()).matches()
          && !MergeLog.NAME.matcher(file.getPath().getName()).matches()) {
        throw MergeLog.newer(file.getPath(), "a kind of file that this one does not know");
      }
    }
    files.removeIf(file -> !kind.matcher(file.getPath().getName()).matches());
    files.sort(Comparator.comparingLong(ReadLog::number));
    return files;
  }

  static long number(FileStatus file) {
    return Long.parseLong(file.getPath().getName().split("-", -1)[1]);
  }

  /** 0 for a table with no log. */
  public static long lastNumber(List<FileStatus> files) {
    return files.isEmpty() ? 0 : number(files.get(files.size() - 1));
  }

  void read(Path file, MergeLog.Visitor<Entry> visitor) throws IOException {
    MergeLog.readLines(store.open(file), file, json -> visitor.visit(entry(json, file)));
  }

  private static Entry entry(JsonParser json, Path file) throws IOException {
    Entry entry = new Entry();
    for (String key; (key = json.nextFieldName()) != null; ) {
      json.nextToken();
      switch (key) {
        case "path":
          entry.path = json.getText();
          break;
        case "length":
          entry.length = json.getLongValue();
          break;
        case "time":
          entry.time = json.getLongValue();
          break;
        case "start":
          entry.start = json.getLongValue();
          break;
        case "digest":
          entry.digest = json.getText();
          break;
        case "was":
          entry.was = json.getText();
          break;
        case "bad":
          entry.bad = json.getBooleanValue();
          break;
        case "again":
          entry.again = json.getBooleanValue();
          break;
        case "merged":
          entry.merged = entry(json, file);
          break;
        default:
          throw MergeLog.damaged(file);
      }
    }
    if (entry.path.isEmpty()) {
      throw MergeLog.damaged(file);
    }
    return entry;
  }

  /** Writes a file that has these earlier ones' entries, and then more. */
  void write(Path file, List<FileStatus> earlier, Collection<Entry> more) throws IOException {
    try (Writer out = MergeLog.start(store.create(file))) {
      for (FileStatus each : earlier) {
        read(each.getPath(), entry -> entry.writeTo(out));
      }
      for (Entry entry : more) {
        entry.writeTo(out);
      }
    }
  }

  /**
   * Saves what a run has taken in its work folder, with the number of the last file that it has
   * read here.
   */
  void note(WorkFolder work, Collection<Entry> taken, long lastRead) throws IOException {
    write(work.taken, Collections.emptyList(), taken);
    store.save(work.logRead, Collections.singletonMap(Long.toString(lastRead), ""));
  }

  /**
   * Puts a run's file of the log into its result, and returns the relative paths of those that it
   * replaces. The caller holds the lock.
   */
  public List<String> addTo(WorkFolder work, boolean rebuilds) throws IOException {
    long lastRead = Long.parseLong(store.load(work.logRead).firstKey());
    List<Entry> taken = new ArrayList<>();
    read(work.taken, taken::add);
    Map<String, List<Entry>> byPath = new HashMap<>();
    Set<String> contents = new HashSet<>();
    for (Entry entry : taken) {
      if (entry.was == null) {
        byPath.computeIfAbsent(entry.path, path -> new ArrayList<>(1)).add(entry);
        contents.add(entry.start + " " + entry.time);
      }
    }
    List<FileStatus> files = files();
    for (FileStatus file : files) {
      if (!rebuilds && number(file) > lastRead) {
        read(
            file.getPath(),
            theirs ->
                checkNotTaken(
                    byPath.getOrDefault(theirs.path, Collections.emptyList()), contents, theirs));
      }
    }
    Collection<Entry> added = markBad(taken, badFiles(work));
    int kept = rebuilds ? 0 : files.size();
    for (long size = store.fs.getFileStatus(work.taken).getLen();
        kept > 0 && files.get(kept - 1).getLen() <= 2 * size; ) {
      size += files.get(--kept).getLen();
    }
    List<FileStatus> replaced = files.subList(kept, files.size());
    String name =
        String.format(
            Locale.ROOT, "%s/read-%010d-%s.jsonl", FOLDER, lastNumber(files) + 1, work.id());
    write(new Path(work.result, name), rebuilds ? Collections.emptyList() : replaced, added);
    return Stream.concat(replaced.stream(), rebuilds ? addingMarks().stream() : Stream.empty())
        .map(file -> FOLDER + "/" + file.getPath().getName())
        .collect(toList());
  }

  private static void checkNotTaken(List<Entry> taken, Set<String> contents, Entry theirs)
      throws FatalException {
    // The file may have been moved or compressed between the listings of the two runs.
    if (taken.stream().anyMatch(ours -> !ours.again || ours.hasStamp(theirs.length, theirs.time))
        || (!theirs.digest.isEmpty() && contents.contains(theirs.start + " " + theirs.time))) {
      throw FatalException.of(
          "Another run has added %s to the table meanwhile, so this one adds nothing. The next"
              + " takes what is still new.",
          UserPaths.display(theirs.path));
    }
  }

  /**
   * A bad merged file is logged in place of its origins, so that those are still new once it is
   * restored.
   */
  private static Collection<Entry> markBad(Collection<Entry> taken, Set<String> bad) {
    Map<String, Entry> logged = new LinkedHashMap<>();
    for (Entry entry : taken) {
      Entry file = entry.merged != null && bad.contains(entry.merged.path) ? entry.merged : entry;
      file.bad = file.merged == null && bad.contains(file.path);
      file.merged = null;
      logged.put(file.key(), file);
    }
    return logged.values();
  }

  private Set<String> badFiles(WorkFolder work) throws IOException {
    Set<String> bad = new HashSet<>();
    for (FileStatus list : store.list(new Path(work.result, SkipLists.FOLDER))) {
      if (FileNames.isChecksum(list.getPath().getName())) {
        continue;
      }
      try (InputStream in = store.open(list.getPath())) {
        for (String file : SkipLists.badFiles(in)) {
          bad.add(UserPaths.identity(new Path(file), store.fs.getConf()));
        }
      }
    }
    return bad;
  }
}
