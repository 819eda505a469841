package dev.annoop.runtime.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.annoop.runtime.internal.hadoop.Futures;
import dev.annoop.runtime.internal.hadoop.Internals;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.security.AccessControlException;
import org.jspecify.annotations.Nullable;

/**
 * The few file operations that publishing needs. On the local disk they see links and checksum
 * files, which Hadoop's own would follow or hide.
 */
public final class FileOps {
  public static final FsPermission PRIVATE = new FsPermission((short) 0700);

  private static final int THREADS = 16;

  /** One request to the file system about an item. */
  interface Request<T> {
    void run(T item) throws IOException;
  }

  public final FileSystem fs;

  /** The run's own. S3A gives its copy a class loader that cannot see the job's jar. */
  public final Configuration conf;

  final boolean local;

  /** Runs before each change, and throws if this run may no longer make one. */
  public volatile Futures.Work guard = () -> {};

  public FileOps(Path anyPath, Configuration conf) throws IOException {
    this.fs = anyPath.getFileSystem(conf);
    this.conf = conf;
    this.local = UserPaths.isLocal(anyPath.toString());
  }

  /** The entries of a folder; none if it does not exist. */
  public List<FileStatus> list(Path folder) throws IOException {
    return list(folder, name -> true);
  }

  /** Lists the entries with the wanted names. The local disk is not asked about the others. */
  public List<FileStatus> list(Path folder, Predicate<String> wanted) throws IOException {
    try {
      return local
          ? listLocally(folder, wanted)
          : Arrays.stream(fs.listStatus(folder))
              .filter(entry -> wanted.test(entry.getPath().getName()))
              .collect(toList());
    } catch (FileNotFoundException | NoSuchFileException e) {
      return Collections.emptyList();
    }
  }

  private static List<FileStatus> listLocally(Path folder, Predicate<String> wanted)
      throws IOException {
    List<FileStatus> entries = new ArrayList<>();
    try (DirectoryStream<java.nio.file.Path> files =
        Files.newDirectoryStream(
            onDisk(folder), file -> wanted.test(file.getFileName().toString()))) {
      for (java.nio.file.Path file : files) {
        BasicFileAttributes facts;
        try {
          facts = Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        } catch (NoSuchFileException e) {
          // Another run has just moved its work.
          continue;
        }
        entries.add(
            new FileStatus(
                facts.size(),
                facts.isDirectory(),
                1,
                0,
                facts.lastModifiedTime().toMillis(),
                UserPaths.child(folder, file.getFileName().toString())));
      }
    }
    return entries;
  }

  /** Everything below a folder by its relative path, but for the top-level names left out. */
  public NavigableMap<String, FileStatus> tree(Path root, Predicate<String> leftOut)
      throws IOException {
    return tree(root, leftOut, folder -> true);
  }

  /** Lists only the accepted folders, level by level, in parallel on a remote file system. */
  public NavigableMap<String, FileStatus> tree(
      Path root, Predicate<String> leftOut, Predicate<String> entered) throws IOException {
    NavigableMap<String, FileStatus> tree = new TreeMap<>();
    Map<String, FileStatus> level = new HashMap<>();
    for (FileStatus entry : list(root, leftOut.negate())) {
      level.put(entry.getPath().getName(), entry);
    }
    while (!level.isEmpty()) {
      tree.putAll(level);
      Map<String, FileStatus> next = new ConcurrentHashMap<>();
      forEach(
          level.entrySet().stream()
              .filter(entry -> entry.getValue().isDirectory() && entered.test(entry.getKey()))
              .collect(toList()),
          folder -> {
            for (FileStatus child :
                listUnlessPrivate(folder.getKey(), folder.getValue().getPath())) {
              next.put(folder.getKey() + "/" + child.getPath().getName(), child);
            }
          });
      level = next;
    }
    return tree;
  }

  /** Another user's run keeps its rows to itself. */
  private List<FileStatus> listUnlessPrivate(String name, Path folder) throws IOException {
    try {
      return list(folder);
    } catch (AccessDeniedException | AccessControlException e) {
      if (name.contains(FileNames.WORK_PREFIX)) {
        return Collections.emptyList();
      }
      throw e;
    }
  }

  /** Runs requests in parallel on a remote file system, and waits for all of them. */
  public void runAll(List<Futures.Work> requests) throws IOException {
    if (!local && requests.size() > 1) {
      Futures.runAll(requests, THREADS);
      return;
    }
    for (Futures.Work request : requests) {
      request.run();
    }
  }

  <T> void forEach(Collection<T> items, Request<T> request) throws IOException {
    List<Futures.Work> requests = new ArrayList<>();
    items.forEach(item -> requests.add(() -> request.run(item)));
    runAll(requests);
  }

  /** Returns null if there is no such file. */
  public @Nullable FileStatus status(Path file) throws IOException {
    try {
      return fs.getFileStatus(file);
    } catch (FileNotFoundException e) {
      return null;
    }
  }

  public boolean exists(Path path) throws IOException {
    return local ? Files.exists(onDisk(path), LinkOption.NOFOLLOW_LINKS) : fs.exists(path);
  }

  public void makeFolder(Path folder) throws IOException {
    guard.run();
    if (!fs.mkdirs(folder)) {
      throw new IOException("Cannot create " + UserPaths.display(folder));
    }
  }

  /** Makes a folder that only its owner may enter, where the file system has permissions. */
  public void makePrivateFolder(Path folder) throws IOException {
    if (Stores.hasPermissions(folder, fs)) {
      makeFolder(folder);
      fs.setPermission(folder, PRIVATE);
    }
  }

  /** Fails if the target exists, where {@code FileSystem.rename} would move the source into it. */
  public void move(Path from, Path to) throws IOException {
    if (local) {
      moveOnDisk(onDisk(from), onDisk(to));
    } else {
      guard.run();
      Internals.rename(fs, from, to);
    }
  }

  /** Moves what one folder holds into another, joining sub-folders that both have. */
  public void merge(Path from, Path to, Predicate<String> leftOut) throws IOException {
    List<FileStatus> entries = list(from, leftOut.negate());
    Set<String> folders = foldersAmong(entries);
    folders = folders.isEmpty() ? folders : foldersAmong(list(to, folders::contains));
    List<String> names = new ArrayList<>();
    for (FileStatus entry : entries) {
      String name = entry.getPath().getName();
      if (entry.isDirectory() && folders.contains(name)) {
        merge(entry.getPath(), UserPaths.child(to, name), any -> false);
        deleteIfEmpty(entry.getPath());
      } else {
        names.add(name);
      }
    }
    moveAll(names, from, to, name -> name);
  }

  private static Set<String> foldersAmong(List<FileStatus> entries) {
    return entries.stream()
        .filter(FileStatus::isDirectory)
        .map(entry -> entry.getPath().getName())
        .collect(toSet());
  }

  /** Moves relative paths, each to the one that {@code naming} gives, and makes their folders. */
  public void moveAll(Collection<String> names, Path from, Path to, UnaryOperator<String> naming)
      throws IOException {
    makeFolders(to, names.stream().map(FileNames::folderOf).collect(toSet()));
    if (local) {
      java.nio.file.Path source = onDisk(from);
      java.nio.file.Path target = onDisk(to);
      forEach(names, name -> moveOnDisk(source.resolve(name), target.resolve(naming.apply(name))));
    } else {
      forEach(
          names,
          name -> move(UserPaths.child(from, name), UserPaths.child(to, naming.apply(name))));
    }
  }

  public void makeFolders(Path root, Collection<String> folders) throws IOException {
    forEach(folders, folder -> makeFolder(folder(root, folder)));
  }

  /** The folder at a relative path, which may be empty. */
  public static Path folder(Path root, String relative) {
    return relative.isEmpty() ? root : UserPaths.child(root, relative);
  }

  public void deleteAll(Collection<String> names, Path root) throws IOException {
    forEach(names, name -> delete(UserPaths.child(root, name)));
  }

  /** Hadoop's paths take longer to make than the move does. */
  private void moveOnDisk(java.nio.file.Path from, java.nio.file.Path to) throws IOException {
    guard.run();
    Files.move(from, to);
  }

  public void delete(Path path) throws IOException {
    guard.run();
    if (!fs.delete(path, true) && exists(path)) {
      throw new IOException("Cannot delete " + UserPaths.display(path));
    }
  }

  /** Returns whether the folder is gone. Another run may be filling it at this very moment. */
  public boolean deleteIfEmpty(Path folder) {
    try {
      guard.run();
      if (local) {
        Files.deleteIfExists(onDisk(folder));
        return true;
      }
      return fs.delete(folder, false) || !fs.exists(folder);
    } catch (IOException e) {
      return false;
    }
  }

  /** Creates a file with no checksum file beside it. */
  public OutputStream create(Path file) throws IOException {
    guard.run();
    return plain().create(file);
  }

  public InputStream open(Path file) throws IOException {
    return plain().open(file);
  }

  public void write(Path file, String text) throws IOException {
    try (OutputStream out = plain().create(file)) {
      out.write(text.getBytes(UTF_8));
    }
  }

  /** Saves a table that only this run will read. */
  public void save(Path file, Map<String, String> table) throws IOException {
    Properties properties = new Properties();
    properties.putAll(table);
    try (OutputStream out = plain().create(file)) {
      properties.store(out, null);
    }
  }

  public NavigableMap<String, String> load(Path file) throws IOException {
    Properties properties = new Properties();
    try (InputStream in = plain().open(file)) {
      properties.load(in);
    }
    NavigableMap<String, String> table = new TreeMap<>();
    properties.forEach((key, value) -> table.put(key.toString(), value.toString()));
    return table;
  }

  private FileSystem plain() {
    return fs instanceof LocalFileSystem ? ((LocalFileSystem) fs).getRaw() : fs;
  }

  static java.nio.file.Path onDisk(Path path) {
    return UserPaths.toFile(path.toString()).toPath();
  }
}
