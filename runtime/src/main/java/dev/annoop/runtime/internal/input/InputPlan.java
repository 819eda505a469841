package dev.annoop.runtime.internal.input;

import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.input.codec.Codec;
import dev.annoop.runtime.internal.input.codec.Codecs;
import dev.annoop.runtime.internal.input.codec.Packaging;
import dev.annoop.runtime.internal.input.list.ListedFile;
import dev.annoop.runtime.internal.input.list.Listing;
import dev.annoop.runtime.internal.input.source.InputFormatSource;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.Source;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.security.TokenCache;
import org.jspecify.annotations.Nullable;

/** What one input holds, and the splits in which it will be read. Made once, on the client. */
public final class InputPlan {
  /** What planning splits needs to know of whatever will run them. */
  public interface Capacity {
    /** How many map tasks can run at once. */
    int mapSlots() throws IOException;

    /** The cost below which a split of its own costs more than it saves. */
    long leastSplitCost();

    /** Whether tasks can be placed near their data. */
    boolean hasLocality();

    /** How many map and reduce tasks the client's heap has room for. */
    long mostTasks();

    Heap heap(TaskType type);

    Codecs codecs();
  }

  /** As in Hadoop, a file's last chunk may be a tenth over the size. */
  private static final double SLOP = 1.1;

  /** How much larger compressed text is taken to be once read. */
  private static final int EXPANSION = 4;

  private static final long PIECE_HEAP = 512;

  /** Where bad files are skipped, only plain files above this size are cut. */
  private static final long LARGEST_UNCUT = 256 * Sizes.MB;

  public final InputSpec input;
  private final Capacity capacity;
  private final Listing listing;
  private final boolean ownSplits;
  private final List<Piece> pieces = new ArrayList<>();
  private final List<CombinedSplit> splits;
  private int archives;
  private long bytes;
  private long expandedBytes;

  /** Lists the arguments, plans the splits, and gets the job its tokens for their file systems. */
  public InputPlan(
      JobContext job,
      InputSpec input,
      List<String> arguments,
      Capacity capacity,
      @Nullable Path output)
      throws IOException, InterruptedException {
    Configuration conf = job.getConfiguration();

    Source source = input.source();
    InputFormatSource format =
        source instanceof InputFormatSource ? (InputFormatSource) source : null;

    this.input = input;
    this.capacity = capacity;
    this.ownSplits = format != null && format.makesOwnSplits();
    if (ownSplits && (input.combined || input.files.hasPatterns())) {
      throw new Refusal(
          format + " makes its own splits, so its input cannot be combined or filtered.");
    }
    if (ownSplits && input.files.chooser != null) {
      throw new Refusal(format + " lists its input itself, so it cannot read only the new files.");
    }
    // Also for a format that lists again, to refuse input that is missing or not apart from the
    // output.
    listing =
        Listing.of(
            conf,
            arguments,
            input.files,
            format != null && format.readsMapFiles(),
            capacity.hasLocality() && !ownSplits,
            output);
    TokenCache.obtainTokensForNamenodes(job.getCredentials(), listing.fileSystems(), conf);
    if (format != null && ownSplits) {
      Codecs codecs = capacity.codecs();
      for (ListedFile file : listing.files) {
        checkReadable(
            file, codecs.forFile(file.path), Packaging.of(file.path, codecs), source, codecs);
      }
      for (InputSplit split : format.ownSplits(job)) {
        add(Piece.of(pieces.size(), split, conf), false);
      }
    } else {
      cut(source, job);
    }
    pieces.forEach(piece -> piece.belongTo(input.index, input.inputCount));
    splits =
        input.combined
            ? SplitPacker.pack(pieces, input.maxSplitBytes(), capacity)
            : pieces.stream()
                .map(piece -> new CombinedSplit(Collections.singletonList(piece)))
                .collect(toList());
    checkTaskCount(splits.size());
    checkMetadata(conf);
  }

  /** Cuts where Hadoop would, combined or not, so that a mapper sees the same chunks either way. */
  private void cut(Source source, JobContext job) throws IOException {
    long least = Math.max(source.leastSplitSize(job.getConfiguration()), input.minSplitSize);
    long most = input.maxSplitBytes();
    Codecs codecs = capacity.codecs();
    Map<Integer, ListedFile> archivesByPlace = new LinkedHashMap<>();
    for (ListedFile file : listing.files) {
      Codec codec = file.length == 0 || !source.decompresses() ? null : codecs.forFile(file.path);
      Packaging packaging =
          file.length == 0 || !source.unpacks() ? Packaging.NONE : Packaging.of(file.path, codecs);
      checkReadable(file, codec, packaging, source, codecs);
      if (packaging.isArchive() && !(source instanceof InputFormatSource)) {
        archivesByPlace.put(pieces.size(), file);
        add(
            Piece.of(0, file, 0, file.length, Piece.UNSPLITTABLE),
            !Codecs.endsWith(file.path, ".tar"));
        continue;
      }
      int granularity = source.granularity(file, codec, job, capacity.heap(TaskType.MAP));
      // A bad file counts whole or not at all, which one task can promise and several cannot.
      if (file.gaps.length > 0
          || (input.badFiles.isOn() && (codec != null || file.length <= LARGEST_UNCUT))) {
        granularity = Piece.UNSPLITTABLE;
      }
      long size = Math.max(least, file.blockSize > 0 ? Math.min(most, file.blockSize) : most);
      long start = 0;
      if (granularity != Piece.UNSPLITTABLE && file.length > size * SLOP) {
        checkTaskCount(file.length / size);
        checkPieceCount(pieces.size() + file.length / size);
        for (; file.length - start > size * SLOP; start += size) {
          add(Piece.of(pieces.size(), file, start, size, granularity), codec != null);
        }
      }
      add(Piece.of(pieces.size(), file, start, file.length - start, granularity), codec != null);
    }
    // Members take the task numbers after those of all pieces, one archive's after another's.
    archives = archivesByPlace.size();
    int first = pieces.size();
    for (Map.Entry<Integer, ListedFile> archive : archivesByPlace.entrySet()) {
      pieces.set(archive.getKey(), Piece.ofArchive(archive.getValue(), first++, archives));
    }
  }

  private void checkReadable(
      ListedFile file, @Nullable Codec codec, Packaging packaging, Source source, Codecs codecs)
      throws Refusal {
    boolean named = source instanceof InputFormatSource;
    if (file.gaps.length > 0 && (file.header >= 0 ? named : !named && !source.givesPlainTypes())) {
      throw Refusal.of(
          "Input %s was merged from files of which some have been read, and this job's kind of"
              + " input cannot leave those out.",
          UserPaths.display(file.path));
    }
    CompressionCodec hadoops =
        codec != null && (named || codec.needsHadoop()) ? codec.inHadoop() : null;
    if (hadoops != null) {
      codecs.checkUsable(hadoops, "read " + UserPaths.display(file.path));
    }
    if (named
        && ((InputFormatSource) source).decodesLines()
        && (packaging != Packaging.NONE || (codec != null && hadoops == null))) {
      throw Refusal.of(
          "Cannot read %s: %s would take its bytes for lines. Leave out the input format, or"
              + " exclude the file.",
          UserPaths.display(file.path), source);
    }
    if (!named && packaging == Packaging.UNKNOWN && !input.badFiles.isOn()) {
      throw new Refusal(
          "Cannot read " + UserPaths.display(file.path) + ": " + Packaging.unknown(file.path));
    }
    if (codec != null || packaging != Packaging.NONE || source.keyOfLines() == null) {
      checkClosed(file);
    }
  }

  private void add(Piece piece, boolean compressed) {
    pieces.add(piece);
    bytes += piece.length;
    expandedBytes += compressed ? piece.length * EXPANSION : piece.length;
  }

  private static void checkClosed(ListedFile file) throws Refusal {
    if (file.growing) {
      throw Refusal.of(
          "Input %s is still open for writing. Wait until it is closed, or exclude it.", file.path);
    }
  }

  private static void checkPieceCount(long count) throws Refusal {
    Heap heap = Heap.ofThisProcess();
    long most = heap.bytes / PIECE_HEAP;
    if (count > most) {
      throw Refusal.of(
          "The input would be cut into more than %s, or use larger splits.",
          heap.explain(Sizes.count(most, "chunk")));
    }
  }

  private void checkTaskCount(long tasks) throws Refusal {
    if (tasks > capacity.mostTasks()) {
      throw tooMany(
          tasks,
          "the local runner's heap (-Xmx in HADOOP_OPTS) has room for "
              + Sizes.count(capacity.mostTasks(), "task"));
    }
  }

  private void checkMetadata(Configuration conf) throws Refusal {
    long limit =
        conf.getLong(
            MRJobConfig.SPLIT_METAINFO_MAXSIZE, MRJobConfig.DEFAULT_SPLIT_METAINFO_MAXSIZE);
    long size = 13;
    for (CombinedSplit split : splits) {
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
              + " bytes)");
    }
  }

  private Refusal tooMany(long tasks, String reason) {
    boolean smallFiles = !ownSplits && !input.combined && listing.files.size() > tasks / 2;
    return Refusal.of(
        "This input needs %s, but %s. %s",
        Sizes.count(tasks, "map task"),
        reason,
        smallFiles ? "Add @CombineSmallFiles to the mapper." : "Use larger splits.");
  }

  public List<Piece> pieces() {
    return Collections.unmodifiableList(pieces);
  }

  public List<CombinedSplit> splits() {
    return Collections.unmodifiableList(splits);
  }

  /** For each file, a line that differs if the file or the part of it that is read does. */
  public Stream<String> stamps() {
    return listing.files.stream()
        .map(
            file ->
                // The path counts too, since its folders may give values and a mapper may ask for
                // it.
                String.join(" ", file.path, file.identity, file.length + " " + file.time)
                    + Arrays.toString(file.gaps));
  }

  /** The full path of each file. */
  public Stream<String> files() {
    return listing.files.stream().map(file -> file.path);
  }

  public int fileCount() {
    return listing.files.size();
  }

  /** How many files HDFS has open for writing. */
  public long openFiles() {
    return listing.files.stream().filter(file -> file.growing).count();
  }

  public int hiddenFiles() {
    return listing.hidden.size();
  }

  public int filteredFiles() {
    return listing.filtered.size();
  }

  /** The pieces in about so many splits of even cost, wherever they are stored. */
  public List<CombinedSplit> evenSplits(int count) {
    return SplitPacker.cutEvenly(pieces, count);
  }

  public int archives() {
    return archives;
  }

  public long bytes() {
    return bytes;
  }

  /** An estimate of the input's size after decompression. */
  public long expandedBytes() {
    return expandedBytes;
  }
}
