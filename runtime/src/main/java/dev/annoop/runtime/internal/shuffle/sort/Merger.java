package dev.annoop.runtime.internal.shuffle.sort;

import dev.annoop.runtime.internal.job.TaskRuntime;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalDirAllocator;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.util.Progressable;
import org.jspecify.annotations.Nullable;

/** A stable merge of any number of sorted runs. Closing it removes its files. */
public final class Merger implements Closeable {

  private final JobConf job;
  private final @Nullable CompressionCodec codec;
  private final Progressable liveness;
  private final Counter spilled;
  private final FileSystem disk;
  private final RawComparator<?> order;
  private final @Nullable KeyBytes keys;
  private final int sortFactor;
  private final long budget;
  private final Set<Path> intermediate = new HashSet<>();
  private final List<RunReader> open = new CopyOnWriteArrayList<>();
  private final Set<Path> files = ConcurrentHashMap.newKeySet();

  /** Creates a merge in the order of the job's keys. */
  public Merger(
      JobConf job, @Nullable CompressionCodec codec, Progressable liveness, Counter spilled)
      throws IOException {
    this(job, codec, job.getOutputKeyComparator(), KeyBytes.of(job), liveness, spilled);
  }

  Merger(
      JobConf job,
      @Nullable CompressionCodec codec,
      RawComparator<?> order,
      @Nullable KeyBytes keys,
      Progressable liveness,
      Counter spilled)
      throws IOException {
    this.job = job;
    this.codec = codec;
    this.liveness = liveness;
    this.spilled = spilled;
    disk = FileSystem.getLocal(job).getRaw();
    this.order = order;
    this.keys = keys;
    sortFactor = job.getInt(MRJobConfig.IO_SORT_FACTOR, MRJobConfig.DEFAULT_IO_SORT_FACTOR);
    budget = TaskRuntime.of(job).heap().bytes / 4;
  }

  /** A place for a file of about this size. */
  public Path newFile(long size) throws IOException {
    Path file =
        new LocalDirAllocator(MRConfig.LOCAL_DIR)
            .getLocalPathForWrite("annoop-" + UUID.randomUUID() + ".out", size, job);
    files.add(file);
    return file;
  }

  /** The result can be read until the next call. Each open run holds a whole record in memory. */
  public LoserTree open(List<SortedRun> all, long largestRecord) throws IOException {
    int mostOpen = (int) Math.max(2, Math.min(sortFactor, budget / Math.max(1, largestRecord)));
    List<SortedRun> runs = new ArrayList<>(all);
    // Merges as few runs as needed, and adjacent ones to stay stable.
    for (int at = 0; runs.size() > mostOpen; at++) {
      if (at + 1 >= runs.size()) {
        at = 0;
      }
      int count = Math.min(mostOpen, Math.min(runs.size() - mostOpen + 1, runs.size() - at));
      List<SortedRun> group = runs.subList(at, at + count);
      SortedRun merged = mergeToFile(group);
      group.clear();
      runs.add(at, merged);
    }
    return read(runs);
  }

  private SortedRun mergeToFile(List<SortedRun> runs) throws IOException {
    Path file = newFile(runs.stream().mapToLong(SortedRun::size).sum());
    try (RunWriter out = new RunWriter(job, disk, file, codec, 1)) {
      out.startPartition();
      read(runs).copyTo(out, liveness);
      out.endPartition();
      spilled.increment(out.records);
      intermediate.add(file);
      for (SortedRun run : runs) {
        if (run instanceof FileRun && intermediate.remove(((FileRun) run).file)) {
          disk.delete(((FileRun) run).file, false);
        }
      }
      return new FileRun(file, out.index.getIndex(0));
    }
  }

  private LoserTree read(List<SortedRun> runs) throws IOException {
    closeReaders();
    List<RunReader> readers = new ArrayList<>();
    try {
      for (SortedRun run : runs) {
        readers.add(run.open(job, disk, codec));
      }
    } finally {
      open.addAll(readers);
    }
    return new LoserTree(readers, order, keys);
  }

  private void closeReaders() {
    open.forEach(IOUtils::closeStream);
    open.clear();
  }

  @Override
  public void close() throws IOException {
    closeReaders();
    for (Path file : files) {
      disk.delete(file, false);
    }
    files.clear();
  }
}
