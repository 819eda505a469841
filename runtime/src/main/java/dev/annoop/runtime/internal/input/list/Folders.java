package dev.annoop.runtime.internal.input.list;

import dev.annoop.runtime.internal.files.Stores;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.hadoop.Futures;
import dev.annoop.runtime.internal.hadoop.HadoopKeys;
import dev.annoop.runtime.internal.hadoop.Internals;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.source.Host;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.ParentNotDirectoryException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.security.AccessControlException;
import org.jspecify.annotations.Nullable;

/** Looks at files and folders on any file system, many at once where they are remote. */
final class Folders implements Closeable {
  private static final int THREADS = 16;

  private interface Lookup<T> {
    T in(@Nullable FileSystem remote, int index) throws IOException;
  }

  private final Configuration conf;
  private final boolean wantHosts;
  private final LocalFolders local;
  private final Map<String, Host> hosts = new ConcurrentHashMap<>();
  private final ExecutorService pool;

  Folders(Configuration conf, boolean wantHosts) {
    this.conf = conf;
    this.wantHosts = wantHosts;
    this.local = new LocalFolders(conf.getLong("fs.local.block.size", 32 * Sizes.MB));
    int threads = conf.getInt(FileInputFormat.LIST_STATUS_NUM_THREADS, 1);
    this.pool =
        Executors.newFixedThreadPool(
            HadoopKeys.isSetByUser(conf, FileInputFormat.LIST_STATUS_NUM_THREADS)
                ? threads
                : THREADS);
  }

  /** The files at these full paths, in the same order. */
  List<Optional<ListedFile>> find(List<String> paths) throws IOException {
    return each(paths, (remote, i) -> findOne(remote, paths.get(i)));
  }

  /** Returns the files that exist among these full paths. */
  List<ListedFile> existing(List<String> paths) throws IOException {
    List<ListedFile> found = new ArrayList<>();
    find(paths).forEach(file -> file.ifPresent(found::add));
    return found;
  }

  private Optional<ListedFile> findOne(@Nullable FileSystem remote, String path)
      throws IOException {
    return Optional.ofNullable(remote == null ? local.find(path) : find(remote, path));
  }

  /** Finds folders that are seldom there, and that the user need not be allowed to see. */
  @SuppressWarnings("deprecation") // On S3, isDirectory costs one request where a status costs two.
  List<Optional<ListedFile>> findFolders(List<String> paths) throws IOException {
    return each(
        paths,
        (remote, i) -> {
          try {
            return remote != null
                    && !Stores.isHdfs(remote)
                    && !remote.isDirectory(new Path(paths.get(i)))
                ? Optional.empty()
                : findOne(remote, paths.get(i));
          } catch (IOException e) {
            if (!isForbidden(e)) {
              throw e;
            }
            return Optional.empty();
          }
        });
  }

  static boolean isForbidden(IOException failure) {
    return failure instanceof Refusal
        || failure instanceof AccessDeniedException
        || failure instanceof AccessControlException;
  }

  /** The children of each folder, in name order. */
  List<List<ListedFile>> children(List<ListedFile> folders) throws IOException {
    FileBudget budget = new FileBudget();
    List<String> paths = folders.stream().map(folder -> folder.path).collect(Collectors.toList());
    return each(
        paths,
        (remote, i) -> {
          List<ListedFile> children =
              remote == null
                  ? local.children(folders.get(i), budget)
                  : children(remote, folders.get(i), budget);
          children.sort(Comparator.comparing(file -> file.path));
          return children;
        });
  }

  private <T> List<T> each(List<String> paths, Lookup<T> lookup) throws IOException {
    List<Future<T>> pending = new ArrayList<>();
    for (int i = 0; i < paths.size(); i++) {
      int index = i;
      if (UserPaths.isLocal(paths.get(i))) {
        pending.add(CompletableFuture.completedFuture(lookup.in(null, index)));
      } else {
        // The file system is found on this thread, so that it acts as the submitting user.
        FileSystem remote = new Path(paths.get(i)).getFileSystem(conf);
        pending.add(pool.submit(() -> lookup.in(remote, index)));
      }
    }
    List<T> results = new ArrayList<>();
    for (Future<T> result : pending) {
      results.add(Futures.await(result));
    }
    return results;
  }

  private @Nullable ListedFile find(FileSystem fs, String path) throws IOException {
    FileStatus status;
    try {
      status = fs.getFileStatus(new Path(path));
    } catch (FileNotFoundException | ParentNotDirectoryException | IllegalArgumentException e) {
      // HDFS rejects names that it cannot hold, such as a list of URIs.
      return null;
    }
    String name = status.getPath().toString();
    Path target = UserPaths.resolve(fs, status.getPath());
    FileSystem real = UserPaths.mounted(fs, target);
    if (status.isFile() && wantsBlocks(real)) {
      status = real.listLocatedStatus(target).next();
    }
    return describe(name, UserPaths.root(real) + target.toUri().getPath(), real, status);
  }

  private List<ListedFile> children(FileSystem fs, ListedFile folder, FileBudget budget)
      throws IOException {
    List<ListedFile> children = new ArrayList<>();
    Path target = UserPaths.resolve(fs, new Path(folder.path));
    FileSystem real = UserPaths.mounted(fs, target);
    RemoteIterator<? extends FileStatus> statuses =
        wantsBlocks(real) ? real.listLocatedStatus(target) : real.listStatusIterator(target);
    String root = UserPaths.root(real);
    while (statuses.hasNext()) {
      budget.spend(1);
      FileStatus status = statuses.next();
      String path = folder.childPath(status.getPath().getName());
      // ViewFs lists its mount points as links.
      ListedFile child =
          status.isSymlink()
              ? find(fs, path)
              : describe(path, root + status.getPath().toUri().getPath(), real, status);
      if (child != null) {
        children.add(child);
      }
    }
    return children;
  }

  private boolean wantsBlocks(FileSystem fs) {
    return wantHosts || Stores.isHdfs(fs);
  }

  private ListedFile describe(String path, String identity, FileSystem fs, FileStatus status)
      throws IOException {
    // HDFS lists a file that is open for writing without the bytes of its last block.
    long flushed = Stores.isHdfs(fs) ? Internals.flushedLength(fs, status) : -1;
    boolean growing = flushed >= 0;
    ListedFile file =
        new ListedFile(
            path,
            status.isDirectory(),
            growing ? flushed : status.getLen(),
            status.getBlockSize(),
            status.getModificationTime(),
            growing);
    file.identity = identity.equals(path) ? path : identity;
    BlockLocation[] blocks =
        wantHosts && status.isFile() ? ((LocatedFileStatus) status).getBlockLocations() : null;
    if (blocks != null) {
      file.blocks = new Host[blocks.length][];
      for (int i = 0; i < blocks.length; i++) {
        file.blocks[i] = hostsOf(blocks[i]);
      }
    }
    return file;
  }

  private Host[] hostsOf(BlockLocation block) throws IOException {
    String[] names = block.getHosts();
    String[] places = block.getTopologyPaths();
    List<Host> found = new ArrayList<>();
    for (int i = 0; i < names.length; i++) {
      // File systems without locality say "localhost", and name no rack.
      if (i < places.length || !names[i].equals("localhost")) {
        String rack =
            i < places.length
                ? places[i].substring(0, places[i].lastIndexOf('/') + 1)
                : Host.NO_RACK;
        found.add(hosts.computeIfAbsent(names[i], name -> new Host(name, rack)));
      }
    }
    return found.toArray(new Host[0]);
  }

  @Override
  public void close() {
    pool.shutdownNow();
  }
}
