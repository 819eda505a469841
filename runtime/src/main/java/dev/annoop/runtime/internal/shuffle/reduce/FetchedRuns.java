package dev.annoop.runtime.internal.shuffle.reduce;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.shuffle.sort.FileRun;
import dev.annoop.runtime.internal.shuffle.sort.LoserTree;
import dev.annoop.runtime.internal.shuffle.sort.Merger;
import dev.annoop.runtime.internal.shuffle.sort.SortedRun;
import dev.annoop.runtime.internal.spi.Sizes;
import java.io.EOFException;
import java.io.IOError;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSError;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.mapred.IFileInputStream;
import org.apache.hadoop.mapred.IndexRecord;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapred.ShuffleConsumerPlugin;
import org.apache.hadoop.mapreduce.CryptoUtils;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskID;
import org.apache.hadoop.mapreduce.security.IntermediateEncryptedStream;
import org.apache.hadoop.mapreduce.task.reduce.MapHost;
import org.apache.hadoop.mapreduce.task.reduce.MapOutput;
import org.apache.hadoop.mapreduce.task.reduce.MergeManager;
import org.apache.hadoop.mapreduce.task.reduce.Shuffle;
import org.apache.hadoop.mapreduce.task.reduce.ShuffleClientMetrics;
import org.jspecify.annotations.Nullable;

/**
 * Receives the map tasks' output from Hadoop's fetchers, and keeps each task's apart on the local
 * disk. Hadoop's own manager merges whatever has arrived.
 */
final class FetchedRuns implements MergeManager<Object, Object> {
  private static final int BLOCK = 64 * 1024;

  /** A fetcher starts another file past this size, so that its data spreads over the disks. */
  private static final long FILE_SIZE = 256 * Sizes.MB;

  private final ShuffleConsumerPlugin.Context<Object, Object> task;
  private final JobConf job;
  private final Merger merger;
  private final Map<TaskID, SortedRun> runs = new ConcurrentSkipListMap<>();

  /** The file that each fetcher is writing. */
  private final Map<Integer, OpenFile> files = new ConcurrentHashMap<>();

  /** The task's folders on the disks that have failed. */
  private final Set<Path> failedFolders = ConcurrentHashMap.newKeySet();

  FetchedRuns(ShuffleConsumerPlugin.Context<Object, Object> task, Merger merger) {
    this.task = task;
    this.job = task.getJobConf();
    this.merger = merger;
  }

  /** Returns the runs in the order of their tasks. */
  List<SortedRun> run() throws IOException, InterruptedException {
    Shuffle<Object, Object> shuffle =
        new Shuffle<Object, Object>() {
          @Override
          @SuppressWarnings("rawtypes") // As Hadoop declares it.
          protected MergeManager<Object, Object> createMergeManager(
              ShuffleConsumerPlugin.Context unused) {
            return FetchedRuns.this;
          }
        };
    shuffle.init(task);
    shuffle.run();
    return new ArrayList<>(runs.values());
  }

  @Override
  public void waitForResource() {}

  @Override
  public MapOutput<Object, Object> reserve(TaskAttemptID map, long size, int fetcher)
      throws IOException {
    OpenFile file = files.get(fetcher);
    if (file == null || file.hasFailed() || file.out.getPos() + size > FILE_SIZE) {
      if (file != null) {
        file.close();
      }
      file = create(Math.min(size, FILE_SIZE));
      files.put(fetcher, file);
    }
    return new Arrival(map, size, fetcher, file);
  }

  /** Hadoop ends the reduce task for a failure here, and blames no map task. */
  private OpenFile create(long size) throws IOException {
    // Hadoop picks a disk at random, or in turn.
    for (int left = 20 * job.getTrimmedStrings(MRConfig.LOCAL_DIR).length; left > 0; left--) {
      Path path = merger.newFile(size);
      try {
        if (!failedFolders.contains(path.getParent())) {
          return new OpenFile(path);
        }
      } catch (IOException | FSError e) {
        failedFolders.add(path.getParent());
      }
    }
    throw new IOException("Cannot write map output to the local disks " + failedFolders + ".");
  }

  @Override
  public RawKeyValueIterator close() throws IOException {
    for (OpenFile file : files.values()) {
      file.close();
    }
    return LoserTree.empty();
  }

  private final class OpenFile {
    final Path path;
    final FSDataOutputStream out;

    OpenFile(Path path) throws IOException {
      this.path = path;
      this.out = FileSystem.getLocal(job).getRaw().create(path);
    }

    boolean hasFailed() {
      return failedFolders.contains(path.getParent());
    }

    /** A failure here loses nothing, since every write has been flushed. */
    void close() {
      try {
        out.close();
      } catch (IOException | FSError e) {
        failedFolders.add(path.getParent());
      }
    }
  }

  private final class Arrival extends MapOutput<Object, Object> {
    private final int fetcher;
    private OpenFile file;
    private long start;
    private long written;
    private @Nullable IndexRecord place;

    Arrival(TaskAttemptID map, long size, int fetcher, OpenFile file) {
      super(map, size, true);
      this.fetcher = fetcher;
      this.file = file;
    }

    /** Hadoop would blame the map task for an exception, so a disk's failure is dealt with here. */
    private void append(byte[] bytes, int from, int count) {
      while (true) {
        try {
          file.out.write(bytes, from, count);
          file.out.flush();
          written += count;
          return;
        } catch (IOException | FSError e) {
          failedFolders.add(file.path.getParent());
          moveToAnotherDisk();
        }
      }
    }

    private void moveToAnotherDisk() {
      OpenFile failed = file;
      failed.close();
      try (FSDataInputStream in = FileSystem.getLocal(job).getRaw().open(failed.path)) {
        file = create(getSize());
        files.put(fetcher, file);
        in.seek(start);
        IOUtils.copyBytes(in, file.out, written, false);
        start = 0;
      } catch (IOException e) {
        // An error ends this attempt of the reduce task.
        throw new IOError(e);
      }
    }

    @Override
    public void shuffle(
        MapHost host,
        InputStream input,
        long storedLength,
        long rawLength,
        ShuffleClientMetrics metrics,
        Reporter reporter)
        throws IOException {
      start = file.out.getPos();
      FSDataOutputStream stored =
          new FSDataOutputStream(
              new OutputStream() {
                @Override
                public void write(int b) {
                  write(new byte[] {(byte) b}, 0, 1);
                }

                @Override
                public void write(byte[] bytes, int from, int count) {
                  append(bytes, from, count);
                }
              },
              null,
              start);
      // Damage that is found here makes Hadoop fetch again, or run the map task again.
      IFileInputStream checked = new IFileInputStream(input, storedLength, job);
      FSDataOutputStream out =
          IntermediateEncryptedStream.wrapIfNecessary(job, stored, false, file.path);
      byte[] block = new byte[(int) Math.min(BLOCK, storedLength)];
      for (long left = storedLength; left > 0; ) {
        int count = checked.readWithChecksum(block, 0, (int) Math.min(left, block.length));
        if (count < 0) {
          throw new EOFException("The output of " + getMapId() + " is cut short.");
        }
        out.write(block, 0, count);
        left -= count;
        metrics.inputBytes(count);
        reporter.progress();
      }
      out.close();
      int padding = CryptoUtils.cryptoPadding(job);
      place = new IndexRecord(start, rawLength + padding, storedLength + padding);
    }

    @Override
    public void commit() {
      runs.put(getMapId().getTaskID(), new FileRun(file.path, requireNonNull(place)));
    }

    /** Its bytes stay in the file, where nothing points to them. */
    @Override
    public void abort() {}

    @Override
    public String getDescription() {
      return "DISK";
    }
  }
}
