package dev.annoop.runtime.internal.sample;

import dev.annoop.runtime.internal.bytes.Piece;
import dev.annoop.runtime.internal.spec.ShuffleSpec;
import dev.annoop.runtime.internal.split.PieceGroup;
import dev.annoop.runtime.internal.split.SplitPacker;
import dev.annoop.runtime.internal.text.Sizes;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;

/**
 * The client's side of sampling: the splits of the small job that does it, and the points from its
 * keys.
 */
public final class Sampler {
  private static final long INPUT_PER_TASK = 1024 * Sizes.MB;
  private static final int PIECES_PER_TASK = 100_000;

  private final ShuffleSpec shuffle;
  private final List<Piece> pieces;
  private final SampleSize size;

  public Sampler(ShuffleSpec shuffle, int reducers, List<Piece> pieces) {
    this.shuffle = shuffle;
    this.pieces = pieces;
    this.size =
        new SampleSize(shuffle, reducers, pieces.stream().mapToLong(piece -> piece.length).sum());
  }

  public List<PieceGroup> splits() {
    return SplitPacker.cutEvenly(pieces, taskCount());
  }

  /** Depends on the input alone, so that the split points are the same wherever the job runs. */
  private int taskCount() {
    double wholeBytes = 0;
    for (Piece piece : pieces) {
      if (!piece.hasWindows()) {
        wholeBytes += piece.length * SamplePlan.wholeChance(piece, size.stratum, size.firstWindow);
      }
    }
    long byInput = Math.min(64, Sizes.divideUp(size.inputBytes, INPUT_PER_TASK));
    long byWholeFiles =
        Math.min(
            Math.max(64, 8L * size.parts), (long) Math.ceil(2 * wholeBytes / SamplePlan.BUDGET));
    return (int)
        Math.max(Sizes.divideUp(pieces.size(), PIECES_PER_TASK), Math.max(byInput, byWholeFiles));
  }

  /** Chooses from what the sampling job has written, if there was any input to run it on. */
  public SplitPoints points(Job sampling) throws IOException {
    KeySample sample = new KeySample(size.keys, 1);
    if (!pieces.isEmpty()) {
      collect(FileOutputFormat.getOutputPath(sampling), sampling.getConfiguration(), sample);
    }
    return SplitPoints.choose(sample, sampling, size.parts, shuffle.isPlainSort());
  }

  private static void collect(Path folder, Configuration conf, KeySample sample)
      throws IOException {
    FileSystem fs = folder.getFileSystem(conf);
    FileStatus[] files =
        fs.listStatus(folder, path -> path.getName().startsWith(SamplerMapper.FILE_PREFIX));
    Arrays.sort(files);
    for (FileStatus file : files) {
      try (DataInputStream in =
          new DataInputStream(new BufferedInputStream(fs.open(file.getPath())))) {
        for (KeySample.Slot slot : KeySample.read(in)) {
          sample.add(() -> slot.key, slot.weight);
        }
      }
    }
    fs.delete(folder, true);
  }

  /** Commits the files that tasks write themselves, and drops all records. */
  public static final class NoRecords extends FileOutputFormat<Object, Object> {
    @Override
    public RecordWriter<Object, Object> getRecordWriter(TaskAttemptContext task) {
      return new NullOutputFormat<>().getRecordWriter(task);
    }
  }
}
