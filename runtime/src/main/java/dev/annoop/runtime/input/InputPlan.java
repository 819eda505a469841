package dev.annoop.runtime.input;

import dev.annoop.runtime.common.Codecs;
import dev.annoop.runtime.common.ConfText;
import dev.annoop.runtime.common.Heap;
import dev.annoop.runtime.common.Keys;
import dev.annoop.runtime.common.Refusal;
import dev.annoop.runtime.common.Runner;
import dev.annoop.runtime.common.Sizes;
import dev.annoop.runtime.common.UserPaths;
import dev.annoop.runtime.listing.ListedFile;
import dev.annoop.runtime.listing.Listing;
import dev.annoop.runtime.listing.Selection;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.security.TokenCache;
import org.jspecify.annotations.Nullable;

/** What a job will read, and in which splits. Made once, on the client. */
public final class InputPlan {
  /** As in Hadoop, a file's last chunk may be a tenth over the size. */
  private static final double SLOP = 1.1;

  /** How much larger compressed text is taken to be once read. */
  private static final int EXPANSION = 4;

  /** The local runner copies the configuration for every task before it starts one. */
  private static final long LOCAL_TASK_HEAP = 128 * Sizes.KB;

  private static final long PIECE_HEAP = 512;

  private final List<Piece> pieces = new ArrayList<>();
  private List<PieceGroup> splits = new ArrayList<>();
  private List<ListedFile> listed = new ArrayList<>();
  private int files = -1;
  private int hidden;
  private int filtered;
  private long bytes;
  private long expandedBytes;

  private InputPlan() {}

  /** Whether the job's input is files, and not for example a database. */
  public static boolean needsPaths(Configuration conf) throws IOException {
    InputKind kind = InputKind.of(conf);
    return !(kind instanceof FormatInput) || ((FormatInput) kind).readsFiles();
  }

  /** Lists the arguments, plans the splits, and gets the job its tokens for their file systems. */
  public static InputPlan of(
      JobContext job, List<String> arguments, Selection selection, @Nullable Path output)
      throws IOException, InterruptedException {
    Configuration conf = job.getConfiguration();
    InputKind kind = InputKind.of(conf);
    FormatInput format = kind instanceof FormatInput ? (FormatInput) kind : null;
    boolean combine = conf.getBoolean(Keys.COMBINE, false);
    if (kind instanceof LineInput) {
      ConfText.protect(conf, Keys.RECORD_DELIMITER);
      ConfText.protect(conf, Keys.KEY_VALUE_SEPARATOR);
    }

    if (format != null) {
      format.checkCharset();
    }

    InputPlan plan = new InputPlan();
    if (format != null && format.makesOwnSplits()) {
      if (combine || selection.hasPatterns()) {
        throw new Refusal(
            format + " makes its own splits, so its input cannot be combined or filtered.");
      }
      for (InputSplit split : format.ownSplits(job, arguments, output, plan.listed)) {
        plan.add(Piece.of(plan.pieces.size(), split, conf), false);
      }
      for (ListedFile file : plan.listed) {
        checkClosed(file);
      }
    } else {
      Listing listing =
          Listing.of(conf, arguments, selection, format != null && format.readsMapFiles(), output);
      TokenCache.obtainTokensForNamenodes(job.getCredentials(), listing.fileSystems(), conf);
      plan.cut(listing, kind, job);
    }

    if (combine) {
      plan.splits =
          SplitPacker.pack(
              plan.pieces, maxSplitSize(conf), Runner.mapSlots(conf), Runner.isLocal(conf));
    } else {
      plan.checkTaskCount(plan.pieces.size(), conf);
      plan.pieces.forEach(
          piece -> plan.splits.add(new PieceGroup(Collections.singletonList(piece))));
    }
    plan.checkTaskCount(plan.splits.size(), conf);
    plan.checkMetadata(conf);
    return plan;
  }

  /** Cuts where Hadoop would, combined or not, so that a mapper sees the same chunks either way. */
  private void cut(Listing listing, InputKind kind, JobContext job) throws IOException {
    Configuration conf = job.getConfiguration();
    listed = listing.files();
    files = listing.files().size();
    hidden = listing.hidden();
    filtered = listing.filtered();
    conf.setLong(FileInputFormat.NUM_INPUT_FILES, files);
    long least =
        Math.max(kind.leastSplitSize(), conf.getLongBytes(FileInputFormat.SPLIT_MINSIZE, 1));
    long most = maxSplitSize(conf);
    Codecs codecs = new Codecs(conf);
    for (ListedFile file : listing.files()) {
      CompressionCodec codec = file.length == 0 ? null : codecs.forFile(file.path);
      if (codec != null) {
        codecs.checkUsable(codec, "read " + UserPaths.display(file.path));
      }
      if (codec != null || !(kind instanceof LineInput)) {
        checkClosed(file);
      }
      int grain = kind.grain(file, codec, job);
      long size = Math.max(least, file.blockSize > 0 ? Math.min(most, file.blockSize) : most);
      long start = 0;
      if (grain != Piece.UNSPLITTABLE && file.length > size * SLOP) {
        checkTaskCount(file.length / size, conf);
        checkPieceCount(pieces.size() + file.length / size);
        for (; file.length - start > size * SLOP; start += size) {
          add(Piece.of(pieces.size(), file, start, size, grain), codec != null);
        }
      }
      add(Piece.of(pieces.size(), file, start, file.length - start, grain), codec != null);
    }
  }

  /** Only in plain lines can the last whole record be found. */
  private static void checkClosed(ListedFile file) throws Refusal {
    if (file.growing) {
      throw new Refusal(
          "Input "
              + file.path
              + " is still open for writing. Wait until it is closed, or exclude it.");
    }
  }

  private static void checkPieceCount(long count) throws Refusal {
    Heap heap = Heap.ofClient();
    long most = heap.bytes / PIECE_HEAP;
    if (count > most) {
      throw new Refusal(
          "The input would be cut into more than "
              + heap.explain(Sizes.count(most, "chunk"))
              + ", or use larger splits.");
    }
  }

  /** The local runner keeps a configuration for every task until the job ends. */
  public void checkReducers(int reducers, Configuration conf) throws Refusal {
    Heap heap = Heap.ofClient();
    long most = heap.bytes / 2 / LOCAL_TASK_HEAP - splits.size();
    if (Runner.isLocal(conf) && reducers > Math.max(1, most)) {
      throw new Refusal(
          "The local runner cannot run "
              + Sizes.count(reducers, "reducer")
              + ", only "
              + heap.explain(Sizes.count(Math.max(1, most), "reducer"))
              + ", or use fewer.");
    }
  }

  public static long maxSplitSize(Configuration conf) throws Refusal {
    String size = conf.getTrimmed(FileInputFormat.SPLIT_MAXSIZE, "0");
    return size.equals("0") || size.equals(Long.toString(Long.MAX_VALUE))
        ? Long.MAX_VALUE
        : Sizes.parse(size);
  }

  private void add(Piece piece, boolean compressed) {
    pieces.add(piece);
    bytes += piece.length;
    expandedBytes += compressed ? piece.length * EXPANSION : piece.length;
  }

  private void checkTaskCount(long tasks, Configuration conf) throws Refusal {
    long most = Runtime.getRuntime().maxMemory() / 2 / LOCAL_TASK_HEAP;
    if (Runner.isLocal(conf) && tasks > most) {
      throw tooMany(
          tasks,
          "the local runner's heap (-Xmx in HADOOP_OPTS) has room for " + Sizes.count(most, "task"),
          conf);
    }
  }

  private void checkMetadata(Configuration conf) throws Refusal {
    long limit =
        conf.getLong(
            MRJobConfig.SPLIT_METAINFO_MAXSIZE, MRJobConfig.DEFAULT_SPLIT_METAINFO_MAXSIZE);
    long size = 13;
    for (PieceGroup split : splits) {
      // A count of hosts, an offset of up to five bytes, a length, and the hosts.
      size += 6 + WritableUtils.getVIntSize(split.getLength());
      for (String host : split.getLocations()) {
        size += 1 + host.length();
      }
    }
    if (limit > 0 && size > limit) {
      throw tooMany(
          splits.size(),
          "their metadata would pass "
              + MRJobConfig.SPLIT_METAINFO_MAXSIZE
              + " ("
              + limit
              + " bytes)",
          conf);
    }
  }

  private Refusal tooMany(long tasks, String reason, Configuration conf) {
    boolean smallFiles = files > tasks / 2 && !conf.getBoolean(Keys.COMBINE, false);
    return new Refusal(
        "This input needs "
            + Sizes.count(tasks, "map task")
            + ", but "
            + reason
            + ". "
            + (smallFiles ? "Add @CombineSmallFiles to the mapper." : "Use larger splits."));
  }

  public List<Piece> pieces() {
    return pieces;
  }

  public List<PieceGroup> splits() {
    return splits;
  }

  /** The number of files, or -1 if the format lists them itself. */
  public int files() {
    return files;
  }

  /** The full paths of the input files. */
  public Stream<String> paths() {
    return listed.stream().map(file -> file.path);
  }

  /** How many files were open for writing. */
  public long growing() {
    return listed.stream().filter(file -> file.growing).count();
  }

  public int hidden() {
    return hidden;
  }

  public int filtered() {
    return filtered;
  }

  public long bytes() {
    return bytes;
  }

  /** An estimate of the input's size after decompression. */
  public long expandedBytes() {
    return expandedBytes;
  }
}
