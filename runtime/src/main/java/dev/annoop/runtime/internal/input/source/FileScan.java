package dev.annoop.runtime.internal.input.source;

import dev.annoop.runtime.internal.compression.Codec;
import dev.annoop.runtime.internal.compression.Codecs;
import dev.annoop.runtime.internal.compression.Packaging;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.input.bytes.FileFacts;
import dev.annoop.runtime.internal.input.list.FileChooser;
import dev.annoop.runtime.internal.input.list.ListedFile;
import dev.annoop.runtime.internal.input.list.Listing;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.source.PartitionKeys;
import dev.annoop.runtime.internal.spi.source.PartitionStamps;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.Planning;
import dev.annoop.runtime.internal.spi.source.Scan;
import dev.annoop.runtime.internal.spi.source.Splitting;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.security.TokenCache;
import org.jspecify.annotations.Nullable;

/** Lists the files of one input, checks that each can be read, and cuts them into pieces. */
final class FileScan implements Scan {

  /** How much larger compressed text is taken to be once read. */
  private static final int EXPANSION = 4;

  private static final long PIECE_HEAP = 512;

  /** Where bad files are skipped, only plain files above this size are cut. */
  private static final long LARGEST_UNCUT = 256 * Sizes.MB;

  private final Decoder decoder;

  /** It is null unless an input format opens the files in Annoop's place. */
  private final @Nullable InputFormatDecoder format;

  private final boolean skipsBadFiles;
  private final Planning planning;
  private final Codecs codecs;
  private final Listing listing;
  private final List<ListedFile> files;
  private final List<Piece> pieces = new ArrayList<>();
  private int archives;

  /** How many files have no partition yet, since they are unfinished. */
  private int waiting;

  private long expandedBytes;

  /** Also gets the job its tokens for the files' file systems. */
  FileScan(FileSource source, Planning planning, List<String> paths) throws IOException {
    Configuration conf = planning.job.getConfiguration();
    this.planning = planning;
    decoder = source.decoder;
    format = decoder instanceof InputFormatDecoder ? (InputFormatDecoder) decoder : null;
    skipsBadFiles = source.filter.skipsBadFiles;
    codecs = new Codecs(conf, planning.capacity.isLocal());
    listing =
        new Listing(
                conf,
                source.filter,
                decoder::mayHold,
                format != null && format.readsMapFiles(),
                planning.output)
            .list(
                paths,
                !planning.capacity.isLocal() && (format == null || !format.makesOwnSplits()));
    // Between deliveries, a landing folder may hold nothing but files that are still being written.
    files =
        planning.progress == null
            ? listing.nonEmpty().files
            : ((FileChooser) planning.progress).choose(paths, listing, decoder.hasHeaders());
    TokenCache.obtainTokensForNamenodes(planning.job.getCredentials(), listing.fileSystems(), conf);
  }

  /** Checks the files without cutting them, for a format that cuts them itself. */
  FileScan checked() throws Refusal {
    for (ListedFile file : files) {
      checkReadable(file, codecs.forFile(file.path), Packaging.of(file.path, codecs));
    }
    return this;
  }

  /** Cuts where Hadoop would, combined or not, so that a mapper sees the same chunks either way. */
  FileScan cut() throws IOException {
    long least = decoder.leastSplitSize(planning.job.getConfiguration());
    Map<Integer, ListedFile> archivesByPlace = new LinkedHashMap<>();
    for (ListedFile file : files) {
      Codec codec = file.length == 0 || !decoder.decompresses() ? null : codecs.forFile(file.path);
      Packaging packaging =
          file.length == 0 || !decoder.unpacks() ? Packaging.NONE : Packaging.of(file.path, codecs);
      checkReadable(file, codec, packaging);
      boolean compressed = codec != null;
      if (packaging.isArchive() && format == null) {
        archivesByPlace.put(pieces.size(), file);
        compressed = !Codecs.endsWith(file.path, ".tar");
        add(file, 0, file.length, Splitting.NONE, new FileFacts(file));
      } else {
        cut(file, codec, least, packaging == Packaging.UNKNOWN && format == null);
      }
      expandedBytes += compressed ? file.length * EXPANSION : file.length;
    }
    // Members take the task numbers after those of all pieces, one archive's after another's.
    archives = archivesByPlace.size();
    int first = pieces.size();
    for (Map.Entry<Integer, ListedFile> archive : archivesByPlace.entrySet()) {
      FileFacts numbering = FileFacts.ofArchive(archive.getValue(), first++, archives);
      pieces.set(archive.getKey(), pieces.get(archive.getKey()).withPayload(numbering));
    }
    return this;
  }

  private void cut(ListedFile file, @Nullable Codec codec, long least, boolean unknown)
      throws IOException {
    Splitting splitting =
        decoder.splitting(file, codec, planning.job, planning.capacity.heap(TaskType.MAP));
    // A bad file counts whole or not at all, which one task can promise and several cannot.
    if (file.gaps.length > 0
        || (skipsBadFiles && (codec != null || file.length <= LARGEST_UNCUT))) {
      splitting = Splitting.NONE;
    }
    long most = planning.maxSplitBytes;
    long size = Math.max(least, file.blockSize > 0 ? Math.min(most, file.blockSize) : most);
    FileFacts facts = unknown ? FileFacts.ofUnknownKind(file) : new FileFacts(file);
    long start = 0;
    if (splitting.canSplit && file.length > size * Splitting.SLOP) {
      planning.capacity.checkMapTasks(file.length / size, "Use larger splits.");
      checkPieceCount(pieces.size() + file.length / size);
      for (; file.length - start > size * Splitting.SLOP; start += size) {
        add(file, start, size, splitting, facts);
      }
    }
    add(file, start, file.length - start, splitting, facts);
  }

  private void add(ListedFile file, long start, long length, Splitting splitting, FileFacts facts) {
    pieces.add(
        Piece.chunk(file.path, start, length, file.length)
            .withLayout(splitting, file.hostsAt(start))
            .withPayload(facts)
            .withNumber(pieces.size()));
  }

  private void checkReadable(ListedFile file, @Nullable Codec codec, Packaging packaging)
      throws Refusal {
    if (file.gaps.length > 0
        && (file.header >= 0 ? format != null : !decoder.canLeaveOutRecords())) {
      throw file.cannotBeReadInPart();
    }
    CompressionCodec hadoopCodec =
        codec != null && (format != null || codec.needsHadoop()) ? codec.inHadoop() : null;
    if (hadoopCodec != null) {
      codecs.checkUsable(hadoopCodec, "read " + UserPaths.display(file.path));
    }
    if (format != null
        && format.decodesLines()
        && (packaging != Packaging.NONE || (codec != null && hadoopCodec == null))) {
      throw Refusal.of(
          "Cannot read %s: %s would take its bytes for lines. Leave out the input format, or"
              + " exclude the file.",
          UserPaths.display(file.path), format);
    }
    if (format == null && packaging == Packaging.UNKNOWN && !skipsBadFiles) {
      throw new Refusal(
          "Cannot read " + UserPaths.display(file.path) + ": " + Packaging.unknown(file.path));
    }
    if (file.growing
        && (codec != null || packaging != Packaging.NONE || decoder.keyOfLines() == null)) {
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

  @Override
  public List<Piece> pieces() {
    return pieces;
  }

  @Override
  public Stream<String> files() {
    return files.stream().map(file -> file.path);
  }

  @Override
  public boolean isEmpty() {
    return files.isEmpty();
  }

  @Override
  public boolean hasArchives() {
    return archives > 0;
  }

  @Override
  public long expandedBytes() {
    return expandedBytes;
  }

  /** The path counts too, since its folders may give values and a mapper may ask for it. */
  @Override
  public Optional<Stream<String>> stamps() {
    return Optional.of(
        files.stream()
            .map(
                file ->
                    String.join(" ", file.path, file.identity, file.length + " " + file.time)
                        + Arrays.toString(file.gaps)));
  }

  @Override
  public Map<String, String> notes() {
    Map<String, String> notes = new LinkedHashMap<>();
    long open = files.stream().filter(file -> file.growing).count();
    if (archives > 0) {
      notes.put("Archives", Sizes.count(archives, "file") + ", read member by member");
    }
    if (open > 0) {
      notes.put("Still open", Sizes.count(open, "file") + ", read up to the last whole record");
    }
    if (waiting > 0) {
      notes.put("Waiting", Sizes.count(waiting, "file") + ", named as unfinished");
    }
    if (listing.filtered.size() + listing.hidden.size() > 0) {
      notes.put(
          "Skipped",
          String.format(
              Locale.ROOT,
              "%,d filtered out, %,d hidden",
              listing.filtered.size(),
              listing.hidden.size()));
    }
    return notes;
  }

  /**
   * A merged file counts as those that went into it, so that compaction changes no stamp, but an
   * edit does.
   */
  @Override
  public @Nullable PartitionStamps byPartition(PartitionKeys keys, String since)
      throws IOException {
    PartitionStamps all = new PartitionStamps();
    for (ListedFile file : files) {
      if (file.isUnfinished()) {
        waiting++;
        continue;
      }
      String key;
      try {
        key = keys.ofFolders(file.path.substring(file.partitionStart()));
      } catch (IOException e) {
        throw new Refusal("Cannot read " + UserPaths.display(file.path) + ": " + e.getMessage(), e);
      }
      if (key == null && file.length > 0) {
        return null;
      }
      if (key != null) {
        all.add(
            file.path,
            key,
            Stream.concat(file.deliveries().stream(), Stream.of(file).filter(own -> own.touched))
                .distinct()
                .map(unit -> unit.length + " " + unit.time + " " + unit.identity));
      }
    }
    return all;
  }
}
