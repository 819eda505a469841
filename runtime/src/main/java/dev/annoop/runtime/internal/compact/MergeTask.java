package dev.annoop.runtime.internal.compact;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.checkpoint.Fingerprinter;
import dev.annoop.runtime.internal.files.Access;
import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.files.FileOps;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.hadoop.HadoopKeys;
import dev.annoop.runtime.internal.input.bytes.FileBytes;
import dev.annoop.runtime.internal.job.TaskRuntime;
import dev.annoop.runtime.internal.logs.LogFiles;
import dev.annoop.runtime.internal.logs.MergeLog;
import dev.annoop.runtime.internal.output.commit.StagingFolders;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.format.FileMerger;
import dev.annoop.runtime.internal.spi.format.Mergeable;
import dev.annoop.runtime.internal.spi.format.StoredFile;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import dev.annoop.runtime.internal.spi.table.Chore;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapreduce.TaskInputOutputContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/**
 * Merges the files of each batch that are of one kind, and lists for the commit what went into
 * which.
 */
final class MergeTask {
  enum Count {
    MERGED,
    WRITTEN,
    BYTES,
    LEFT
  }

  static final String HEADER_KEY = "annoop.compact.header";
  static final String DIALECT_KEY = "annoop.compact.dialect";

  /** How many merged files are open at once. Each may hold a row group in memory. */
  private static final int MOST_OPEN = 4;

  private final TaskInputOutputContext<?, ?, ?, ?> task;
  private final Configuration conf;
  private final Path table;
  private final Path work;
  private final FileSystem fs;
  private final Heap heap;
  private final Mergeables kinds;
  private final Fingerprinter prints;
  private final List<Merged> finished = new ArrayList<>();
  private int started;

  /** The merged files of the current batch that are still being written, by kind. */
  private final Map<String, Merged> open = new LinkedHashMap<>();

  MergeTask(TaskInputOutputContext<?, ?, ?, ?> task, Heap all)
      throws IOException, InterruptedException {
    this.task = task;
    conf = task.getConfiguration();
    table = FileOutputFormat.getOutputPath(task);
    work = FileOutputFormat.getWorkOutputPath(task);
    fs = work.getFileSystem(conf);
    heap = all.sharedBy(2);
    kinds = new Mergeables(conf);
    prints = new Fingerprinter(conf);
  }

  /** The batches of one task. */
  static final class Share implements Chore {
    private static final long serialVersionUID = 1L;

    private final ArrayList<MergeBatch> batches;

    Share(List<MergeBatch> batches) {
      this.batches = new ArrayList<>(batches);
    }

    @Override
    public byte[] run(TaskInputOutputContext<?, ?, BytesWritable, BytesWritable> task, Heap heap)
        throws IOException, InterruptedException {
      new MergeTask(task, heap).run(batches);
      return new byte[0];
    }
  }

  private void run(List<MergeBatch> batches) throws IOException {
    for (MergeBatch batch : batches) {
      merge(batch);
    }
    Path log =
        new Path(
            new Path(work, LogFiles.FOLDER), FileOutputFormat.getUniqueFile(task, "merged", ""));
    MergeLog.write(giveAccess(), fs.create(log));
  }

  /**
   * Gives each merged file the access of its sources. One that cannot have it is dropped, and so is
   * one whose sources this user could not remove.
   */
  private List<MergeLog.Merge> giveAccess() throws IOException {
    Map<String, Access> wanted = new HashMap<>();
    for (Merged file : finished) {
      wanted.put(file.staged, file.access);
      // The local disk's checksums must be readable by whoever reads the file.
      wanted.put(FileNames.checksumOf(file.staged), file.access);
    }
    Map<String, Access> given = Access.give(wanted, work, new FileOps(work, conf));
    List<MergeLog.Merge> merges = new ArrayList<>();
    for (Merged file : finished) {
      Access access = given.get(file.staged);
      int sources = file.entry.origins.size();
      if (file.access.equals(access)
          || (file.access.grantsTheSameAs(access) && !isSticky(file.entry.path))) {
        merges.add(file.entry);
        task.getCounter(Count.MERGED).increment(sources);
        task.getCounter(Count.WRITTEN).increment(1);
        task.getCounter(Count.BYTES).increment(file.entry.length);
      } else {
        fs.delete(file.path, false);
        task.getCounter(Count.LEFT).increment(sources);
      }
    }
    return merges;
  }

  private boolean isSticky(String file) throws IOException {
    return fs.getFileStatus(UserPaths.child(table, file).getParent())
        .getPermission()
        .getStickyBit();
  }

  private void merge(MergeBatch batch) throws IOException {
    List<Piece> pieces =
        batch.files.stream()
            .map(file -> Piece.whole(UserPaths.child(table, file.path).toString(), file.length))
            .collect(toList());

    try (PieceBytes bytes = new FileBytes(conf, pieces, new byte[0], false)) {
      for (int i = 0; i < pieces.size(); i++) {
        TaskRuntime.of(conf).job.checkRunning();
        task.progress();
        try {
          add(batch, batch.files.get(i), StoredFile.open(pieces.get(i), bytes, heap));
        } catch (IOException e) {
          throw new IOException("Cannot merge " + pieces.get(i), e);
        }
        bytes.closePiece();
      }
    }
    for (Merged file : open.values()) {
      file.finish();
    }
    open.clear();
  }

  private void add(MergeBatch batch, MergeLog.Origin listed, StoredFile stored) throws IOException {
    Mergeable file = kinds.open(stored, batch.suffix);
    if (file == null) {
      task.getCounter(Count.LEFT).increment(1);
      return;
    }
    String kind = file.kind();
    Merged merged = open.get(kind);
    if (merged == null) {
      if (open.size() == MOST_OPEN) {
        requireNonNull(open.remove(open.keySet().iterator().next())).finish();
      }
      merged = new Merged(batch, file);
      open.put(kind, merged);
    }
    long size = merged.out.add(file);
    merged.entry.origins.add(
        prints.describe(
            new MergeLog.Origin(listed.path, listed.length, listed.time, size), stored));
  }

  /** A merged file, from its first origin until it is checked. */
  private final class Merged {
    final MergeLog.Merge entry = new MergeLog.Merge();
    final FileMerger out;
    final Access access;

    /** Where it is in the task's folder. */
    final String staged;

    final Path path;
    private final String suffix;

    Merged(MergeBatch batch, Mergeable first) throws IOException {
      suffix = batch.suffix;
      access = batch.access;
      entry.path =
          String.format(
              Locale.ROOT,
              "%s%s%s%05d-%05d%s",
              batch.folder,
              conf.get(HadoopKeys.BASE_NAME),
              MergeLog.MARK,
              task.getTaskAttemptID().getTaskID().getId(),
              started++,
              suffix);
      entry.header = first.header();
      staged = FileNames.aside(entry.path);
      path = StagingFolders.stage(UserPaths.child(work, entry.path), conf);
      OutputStream stream = fs.create(path, false, 64 * 1024);
      TaskRuntime.of(conf).closeAtEnd(stream);
      out = first.startMerge(new BufferedOutputStream(stream, 64 * 1024));
    }

    void finish() throws IOException {
      out.close();
      if (entry.origins.size() == 1) {
        fs.delete(path, false);
        task.getCounter(Count.LEFT).increment(1);
        return;
      }
      FileStatus written = fs.getFileStatus(path);
      entry.length = written.getLen();
      entry.time = written.getModificationTime();
      checkSize(Piece.whole(path.toString(), entry.length));
      finished.add(this);
    }

    /** Reads the merged file back, before it replaces any other. */
    private void checkSize(Piece written) throws IOException {
      try (PieceBytes bytes =
          new FileBytes(conf, Collections.singletonList(written), new byte[0], false)) {
        if (kinds.sizeOf(StoredFile.open(written, bytes, heap), suffix, entry.header)
            != entry.size()) {
          throw new IOException(
              entry.path + " does not hold all the rows of the files that it was merged from.");
        }
      }
    }
  }
}
