package dev.annoop.runtime.internal.input.list;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.annoop.internal.Glob;
import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.spi.Refusal;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** The files that a job's arguments name: each once, by argument and then in path order. */
public final class Listing {
  private final Configuration conf;
  private final FileFilter filter;
  private final NameFilter names;
  private final FileFilter.Pruner pruner;
  private final boolean mapFiles;
  private final @Nullable String output;

  public final List<ListedFile> files = new ArrayList<>();

  /**
   * What an unfinished compaction has left: files whose rows are in a merged file beside them, and
   * then its marks.
   */
  public final List<ListedFile> leftovers = new ArrayList<>();

  /** Whether only the leftovers are wanted, so that no other file is a reason to refuse. */
  private boolean leftoversOnly;

  private final FileBudget budget = new FileBudget();
  private final ManagedTables tables = new ManagedTables();
  private boolean rootsOnly;
  private final Set<String> taken = new HashSet<>();

  /** The files and folders that were passed over for their names. */
  public final Set<String> hidden = new HashSet<>();

  /** The files that the filters left out, and the folders that a flat listing did not enter. */
  public final Set<String> filtered = new HashSet<>();

  private final Map<String, Path> fileSystems = new HashMap<>();

  /**
   * @param mapFiles whether a MapFile folder stands for its data file
   * @param output the job's output folder, which must be apart from the input
   */
  public Listing(
      Configuration conf,
      FileFilter filter,
      FileFilter.Pruner pruner,
      boolean mapFiles,
      @Nullable Path output)
      throws IOException {
    this.conf = conf;
    this.filter = filter;
    this.names = new NameFilter(filter, conf);
    this.pruner = pruner;
    this.mapFiles = mapFiles;
    this.output = output == null ? null : UserPaths.identity(output, conf);
  }

  public Listing list(List<String> arguments, boolean wantHosts) throws IOException {
    try (Folders folders = new Folders(conf, wantHosts)) {
      add(arguments, true, folders);
      leftovers.addAll(0, new MergedFiles(folders, conf).resolveOrigins(files, leftovers));
    }
    hidden.removeIf(taken::contains);
    filtered.removeIf(taken::contains);
    // A job keeps its listing until it ends.
    taken.clear();
    List<ListedFile> unwanted =
        files.stream().filter(file -> !names.narrow(file)).collect(toList());
    unwanted.forEach(file -> filtered.add(file.identity));
    files.removeAll(new HashSet<>(unwanted));
    return this;
  }

  /**
   * Whether the filter would pass a member of this archive, if it were unpacked there. Several
   * threads may ask, which a user's filter class does not expect.
   */
  public synchronized boolean wantsUnpacked(ListedFile archive, String member) {
    return names.wants(archive, member);
  }

  /** Refuses filters that leave out every file. */
  public Listing nonEmpty() throws Refusal {
    if (files.isEmpty() && !filtered.isEmpty()) {
      throw Refusal.of(
          "The job's filters leave out all of the input, such as %s. Check --include, --exclude and"
              + " @InputFiles; each glob is a value of its own.",
          UserPaths.display(Collections.min(filtered)));
    }
    return this;
  }

  /** The {@link #leftovers} right in these folders. */
  public static List<ListedFile> leftoversIn(Collection<Path> folders, Configuration conf)
      throws IOException {
    FileFilter.Builder flat = new FileFilter.Builder();
    flat.bareFiles = true;
    flat.recursive = false;
    Listing listing = new Listing(conf, flat.build(), FileFilter.Pruner.NONE, false, null);
    listing.leftoversOnly = true;
    return listing.list(folders.stream().map(Path::toString).collect(toList()), false).leftovers;
  }

  /** For each file below a path, the end of its path that can name a partition. */
  public static Map<String, String> filesOf(Path path, boolean bareFiles, Configuration conf)
      throws IOException {
    Map<String, String> found = new LinkedHashMap<>();
    of(path, FileFilter.all(bareFiles), FileFilter.Pruner.NONE, conf)
        .files
        .forEach(file -> found.put(file.path, file.path.substring(file.partitionStart())));
    return found;
  }

  /** Lists one table, outside any job. */
  public static Listing of(
      Path table, FileFilter filter, FileFilter.Pruner pruner, Configuration conf)
      throws IOException {
    Listing listing =
        new Listing(conf, filter, pruner, false, null)
            .list(Collections.singletonList(table.toString()), false);
    for (ListedFile file : listing.files) {
      if (file.gaps.length > 0) {
        throw file.cannotBeReadInPart();
      }
    }
    return listing.nonEmpty();
  }

  /** Refuses an argument that is missing or overlaps the output. Lists no folder. */
  public static void checkRoots(Configuration conf, List<String> arguments, @Nullable Path output)
      throws IOException {
    Listing listing =
        new Listing(conf, FileFilter.all(false), FileFilter.Pruner.NONE, false, output);
    listing.rootsOnly = true;
    try (Folders folders = new Folders(conf, false)) {
      listing.add(arguments, true, folders);
    }
  }

  /** The arguments as full paths that Hadoop's own listing, which globs everything, reads right. */
  public static List<String> asGlobs(Configuration conf, List<String> arguments)
      throws IOException {
    List<String> globs = new ArrayList<>();
    try (Folders folders = new Folders(conf, false)) {
      for (String argument : arguments) {
        boolean single = exists(UserPaths.qualify(argument, conf).toString(), folders);
        for (String typed :
            single ? Collections.singletonList(argument) : Glob.splitAtCommas(argument)) {
          String path = UserPaths.qualify(typed, conf).toString();
          if (exists(path, folders)) {
            globs.add(path.replaceAll("[*?\\[\\]{}\\\\]", "\\\\$0"));
          } else if (typed.contains("**")) {
            throw new Refusal(
                "This job's input format lists files itself, and does not know **: " + typed);
          } else {
            globs.add(path);
          }
        }
      }
    }
    return globs;
  }

  private static boolean exists(String path, Folders folders) throws IOException {
    return folders.find(Collections.singletonList(path)).get(0).isPresent();
  }

  /** One path on each file system that holds input. */
  public Path[] fileSystems() {
    return fileSystems.values().toArray(new Path[0]);
  }

  private void add(List<String> arguments, boolean mayBeLists, Folders folders) throws IOException {
    List<String> paths = new ArrayList<>();
    for (String typed : arguments) {
      paths.add(UserPaths.qualify(typed, conf).toString());
    }
    List<Optional<ListedFile>> existing = folders.find(paths);
    for (int i = 0; i < arguments.size(); i++) {
      String typed = arguments.get(i);
      if (existing.get(i).isPresent()) {
        ListedFile root = existing.get(i).get();
        walk(Collections.singletonList(root), root.path, folders);
      } else if (mayBeLists && Glob.splitAtCommas(typed).size() > 1) {
        add(Glob.splitAtCommas(typed), false, folders);
      } else if (!addMatches(typed, folders)) {
        boolean glob = typed.matches("(?s).*[*?\\[{].*");
        throw Refusal.of(
            "Input %s%s",
            UserPaths.display(paths.get(i)), glob ? " matches no files." : " does not exist.");
      }
    }
  }

  private boolean addMatches(String typed, Folders folders) throws IOException {
    boolean any = false;
    for (String choice : Glob.expandBraces(typed)) {
      PathPattern pattern = new PathPattern(choice, conf);
      if (output != null && pattern.wouldRead(output)) {
        throw outputInside(typed);
      }
      List<ListedFile> matches =
          pattern.matches(
              folders, filter.bareFiles ? new ManagedTables() : tables, !choice.equals(typed));
      budget.spend(matches.size());
      any |= !matches.isEmpty();
      walk(matches, pattern.base, folders);
    }
    return any;
  }

  /** Goes level by level, so that remote folders are listed together. */
  private void walk(List<ListedFile> roots, String base, Folders folders) throws IOException {
    if (rootsOnly) {
      for (ListedFile root : roots) {
        checkOutputIsOutside(root);
        checkOutsideOutput(root);
      }
      return;
    }
    URI uri = new Path(base).toUri();
    fileSystems.putIfAbsent(uri.getScheme() + "://" + uri.getAuthority(), new Path(base));
    if (!filter.bareFiles) {
      tables.lookAbove(roots.stream().map(ManagedTables::placeOf).collect(toList()), folders);
    }
    int first = files.size();
    Set<String> entered = new HashSet<>();
    List<ListedFile> level = roots;
    List<ListedFile> links = new ArrayList<>();
    // Links wait for the rest, so that a file reached both ways keeps its real name.
    boolean followLinks = false;
    while (!level.isEmpty()) {
      List<ListedFile> toEnter = new ArrayList<>();
      for (ListedFile file : level) {
        if (isRuledOut(file, base)) {
          continue;
        }
        if (file.link && !followLinks) {
          links.add(file);
        } else if (!file.folder) {
          take(file, base);
        } else if (entered.add(file.identity)) {
          checkOutputIsOutside(file);
          toEnter.add(file);
        }
      }
      level = wantedChildren(toEnter, base, folders);
      followLinks = level.isEmpty();
      if (followLinks) {
        level = links;
        links = new ArrayList<>();
      }
    }
    files.subList(first, files.size()).sort(Comparator.comparing(file -> file.path));
  }

  private boolean isRuledOut(ListedFile file, String base) throws IOException {
    if (file.path.indexOf('=') < 0) {
      return false;
    }
    String path = file.folder ? file.childPath("") : file.path;
    return !pruner.mayHold(path.substring(ListedFile.partitionStart(path, startAfter(base))));
  }

  private List<ListedFile> wantedChildren(List<ListedFile> parents, String base, Folders folders)
      throws IOException {
    List<ListedFile> wanted = new ArrayList<>();
    List<List<ListedFile>> listings = folders.children(parents);
    for (int i = 0; i < listings.size(); i++) {
      List<ListedFile> children = listings.get(i);
      checkFinished(children, base);
      if (!filter.bareFiles) {
        tables.notice(parents.get(i), children, folders);
      }
      boolean mapFile = mapFiles && hasFile(children, "data") && hasFile(children, "index");
      for (ListedFile child : children) {
        String name = child.name();
        budget.spend(1);
        if (FileNames.isHidden(name)) {
          hidden.add(child.identity);
        } else if (child.folder && !filter.recursive && !isMapFile(child, folders)) {
          filtered.add(child.identity);
        } else if (!mapFile || !(name.equals("index") || name.equals("bloom"))) {
          wanted.add(child);
        }
      }
    }
    return wanted;
  }

  /**
   * Refuses an unfinished job's output folder, which would pass for an empty input. A table that
   * has rows can be read beside the runs that share it.
   */
  private void checkFinished(List<ListedFile> children, String base) throws Refusal {
    for (ListedFile child : children) {
      if (child.folder
          && child.name().startsWith(FileNames.WORK_PREFIX)
          && !leftoversOnly
          && !hasFile(children, "_SUCCESS")
          && !(child.name().endsWith(FileNames.SHARED_SUFFIX)
              && children.stream().anyMatch(other -> !FileNames.isHidden(other.name())))
          && !filter.excludes(child.path.substring(startAfter(base)))) {
        throw Refusal.of(
            "Input %s is the output of a job that is still running, or that did not finish.",
            UserPaths.display(child.path.substring(0, child.path.lastIndexOf('/'))));
      }
    }
  }

  private static int startAfter(String base) {
    return base.length() + (base.endsWith("/") ? 0 : 1);
  }

  private boolean isMapFile(ListedFile folder, Folders folders) throws IOException {
    return mapFiles
        && folders
                .existing(Arrays.asList(folder.childPath("data"), folder.childPath("index")))
                .size()
            == 2;
  }

  private static boolean hasFile(List<ListedFile> children, String name) {
    return children.stream().anyMatch(child -> !child.folder && child.name().equals(name));
  }

  private void take(ListedFile file, String base) throws Refusal {
    file.relativeStart = startAfter(base);

    String name = file.name();
    if (name.startsWith(FileNames.HALF_COMPACTED)) {
      leftovers.add(file);
    } else if (name.startsWith(FileNames.HALF_REPLACED) && !leftoversOnly) {
      throw Refusal.of(
          "Input %s is half replaced, by a job that is still running or that did not finish. If it"
              + " has died, run it again.",
          UserPaths.display(new Path(file.path).getParent()));
    } else if (!names.mayWant(file)) {
      filtered.add(file.identity);
    } else if (file.problem != null && !leftoversOnly && !(file.broken && filter.skipsBadFiles)) {
      throw new Refusal(file.problem);
    } else {
      tables.check(file);
      checkOutsideOutput(file);
      if (taken.add(file.identity)) {
        files.add(file);
      }
    }
  }

  private void checkOutputIsOutside(ListedFile folder) throws Refusal {
    if (output != null && folder.folder && UserPaths.isWithin(output, folder.identity)) {
      throw outputInside(UserPaths.display(folder.path));
    }
  }

  private void checkOutsideOutput(ListedFile file) throws Refusal {
    if (output != null && UserPaths.isWithin(file.identity, output)) {
      throw Refusal.of(
          "The output folder holds the input %s. Choose another. To change rows in place, copy the"
              + " folder into an Iceberg table with the tool import, and change the table.",
          UserPaths.display(file.path));
    }
  }

  private Refusal outputInside(String input) {
    return Refusal.of(
        "Output %s is inside the input %s, so the next run would read it. Choose a folder outside."
            + " To change rows in place, copy the folder into an Iceberg table with the tool"
            + " import, and change the table.",
        UserPaths.display(requireNonNull(output)), input);
  }
}
