package dev.annoop.runtime.listing;

import dev.annoop.runtime.common.ConfText;
import dev.annoop.runtime.common.Futures;
import dev.annoop.runtime.common.Runner;
import dev.annoop.runtime.common.Sizes;
import dev.annoop.runtime.common.UserPaths;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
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

  Folders(Configuration conf) {
    this.conf = conf;
    this.wantHosts = !Runner.isLocal(conf);
    this.local = new LocalFolders(conf.getLong("fs.local.block.size", 32 * Sizes.MB));
    int threads = conf.getInt(FileInputFormat.LIST_STATUS_NUM_THREADS, 1);
    this.pool =
        Executors.newFixedThreadPool(
            ConfText.isSetByUser(conf, FileInputFormat.LIST_STATUS_NUM_THREADS)
                ? threads
                : THREADS);
  }

  /** The files at these full paths, in the same order. */
  List<Optional<ListedFile>> find(List<String> paths) throws IOException {
    return each(
        paths,
        (remote, i) ->
            Optional.ofNullable(
                remote == null ? local.find(paths.get(i)) : find(remote, paths.get(i))));
  }

  /** The children of each folder, in name order. */
  List<List<ListedFile>> children(List<ListedFile> folders) throws IOException {
    List<String> paths = folders.stream().map(folder -> folder.path).collect(Collectors.toList());
    return each(
        paths,
        (remote, i) -> {
          List<ListedFile> children =
              remote == null ? local.children(folders.get(i)) : children(remote, paths.get(i));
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
        // Found on this thread, so that it acts as the submitting user.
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
    boolean locate = wantHosts && status.isFile();
    return describe(
        UserPaths.root(fs),
        status,
        locate ? fs.getFileBlockLocations(status, 0, status.getLen()) : null);
  }

  private List<ListedFile> children(FileSystem fs, String folder) throws IOException {
    List<ListedFile> children = new ArrayList<>();
    RemoteIterator<? extends FileStatus> statuses =
        wantHosts
            ? fs.listLocatedStatus(new Path(folder))
            : fs.listStatusIterator(new Path(folder));
    String root = UserPaths.root(fs);
    while (statuses.hasNext()) {
      FileStatus status = statuses.next();
      children.add(
          describe(
              root, status, wantHosts ? ((LocatedFileStatus) status).getBlockLocations() : null));
    }
    return children;
  }

  private ListedFile describe(String root, FileStatus status, BlockLocation @Nullable [] blocks)
      throws IOException {
    ListedFile file =
        new ListedFile(
            status.getPath().toString(),
            status.isDirectory(),
            status.getLen(),
            status.getBlockSize());
    String identity = root + status.getPath().toUri().getPath();
    file.identity = identity.equals(file.path) ? file.path : identity;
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
