package dev.annoop.runtime.internal.compact;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.annoop.RowFormat;
import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.files.Access;
import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.files.FileOps;
import dev.annoop.runtime.internal.files.Stores;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.input.list.ListedFile;
import dev.annoop.runtime.internal.logs.MergeLog;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.format.FormatDetection;
import dev.annoop.runtime.internal.spi.table.CompactOptions;
import dev.annoop.runtime.internal.spi.table.ReadOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Chooses which of a table's files to merge with which, by their names, sizes and access. */
final class BatchPlanner {
  private static final long USUAL_TARGET = 256 * Sizes.MB;

  private static final String CODEC =
      "gz|gzip|bz2|bzip2|xz|zst|zstd|lz4|lz4raw|lz4hadoop|snappy|sz|deflate";

  /** The marks for empty partition values, and then the format and the codec in either order. */
  private static final Pattern SUFFIX =
      Pattern.compile(
          "(?i)(\\.[^.=]+=)*(\\.(" + CODEC + "))?(\\.[a-z][a-z0-9]{0,9})?(\\.(" + CODEC + "))?$");

  /** The suffix of text, which has no codec before its format. */
  private static final Pattern TEXT =
      Pattern.compile("(?i)(\\.[^.=]+=)*(?<format>\\.[a-z]+)??(\\.(" + CODEC + "))?");

  private static final Pattern PLAIN = Pattern.compile("(?i)\\.(txt|text|log)");
  private static final Pattern SPARK_BUCKET =
      Pattern.compile("part-.*_\\d{5}(\\..*)?|bucket_\\d+.*");
  private static final Pattern HIVE_NAME = Pattern.compile("\\d{6}_\\d+(_copy_\\d+)?(\\..*)?");

  private static final Pattern KAFKA_CONNECT_NAME =
      Pattern.compile(".+\\+\\d+\\+\\d{10}(\\+\\d+)?(\\..*)?");

  /** The names of files that were closed before they appeared. */
  private static final Pattern PUBLISHED = Pattern.compile(".*-([mr]|merged-\\d+)-\\d{5,}(\\..*)?");

  /** The formats whose files cannot be read until their end is written. */
  private static final Pattern HAS_FOOTER = Pattern.compile("(?i).*\\.(parquet|parq|pq|orc)");

  /** The longest name that leaves room for {@link FileNames#aside} and a checksum's. */
  private static final int LONGEST_NAME = 240;

  /** How many files are left because a program may still be writing them. */
  int young;

  private final long target;

  /** A file of this size is large enough to be left as it is. */
  private final long large;

  private final ReadOptions reading;
  private final long youngest;
  private final Map<String, Optional<String>> suffixByEnding = new HashMap<>();

  BatchPlanner(ReadOptions reading, CompactOptions options) {
    this.target = options.targetBytes == null ? USUAL_TARGET : options.targetBytes;
    this.large = target - target / 4;
    this.reading = reading;
    Duration minAge = options.minAge;
    // A file's clock may be ahead of this one.
    this.youngest =
        minAge.isZero() ? Long.MAX_VALUE : System.currentTimeMillis() - minAge.toMillis();
  }

  /** The files must be in the order of their paths, which their rows then keep. */
  List<MergeBatch> plan(List<ListedFile> files, Path table, Configuration conf) throws IOException {
    boolean mayBeOpen = !Stores.isObjectStore(table, table.getFileSystem(conf));
    Map<String, ListedFile> small = new LinkedHashMap<>();
    for (ListedFile file : files) {
      String name = file.name();
      checkMayRename(name, file);

      if (file.growing
          || file.link
          || file.length >= large
          || name.getBytes(UTF_8).length > LONGEST_NAME
          || !suffixOf(name).isPresent()) {
        continue;
      }
      if (mayBeOpen && couldGrow(file)) {
        young++;
        continue;
      }
      String path =
          file.path.substring(Math.min(file.relativeStart, file.path.length() - name.length()));
      small.put(path, file);
    }
    Map<String, Long> inFolder =
        small.keySet().stream().collect(groupingBy(FileNames::folderOf, Collectors.counting()));
    small.keySet().removeIf(path -> inFolder.getOrDefault(FileNames.folderOf(path), 0L) < 2);
    Map<String, Access> accesses = Access.of(small.keySet(), table, new FileOps(table, conf));
    small.keySet().retainAll(accesses.keySet());

    List<MergeBatch> batches = new ArrayList<>();
    Map<List<Object>, MergeBatch> open = new HashMap<>();
    for (Map.Entry<String, ListedFile> entry : small.entrySet()) {
      ListedFile file = entry.getValue();
      String folder = FileNames.folderOf(entry.getKey());
      String suffix = suffixOf(file.name()).get();
      Access access = requireNonNull(accesses.get(entry.getKey()));
      List<Object> kind = Arrays.asList(folder, suffix, access);
      MergeBatch batch = open.get(kind);
      // A batch ends only once it is too large to be merged again.
      if (batch == null || (batch.bytes + file.length > target && batch.bytes >= large)) {
        batch = new MergeBatch(folder, suffix, access);
        open.put(kind, batch);
        batches.add(batch);
      }
      batch.files.add(new MergeLog.Origin(entry.getKey(), file.length, file.time, 0));
      batch.bytes += file.length;
    }
    batches.removeIf(batch -> batch.files.size() < 2);
    if (reading.header == null && batches.stream().anyMatch(batch -> isDelimited(batch.suffix))) {
      throw new Refusal(
          "The table has CSV or TSV files. Say whether they start with a header: --header=true or"
              + " --header=false.");
    }
    return batches;
  }

  /** Age does not matter on HDFS, whose listing says whether a file is open. */
  private boolean couldGrow(ListedFile file) {
    return file.time > youngest
        && !file.identity.startsWith("hdfs:")
        && !HAS_FOOTER.matcher(file.name()).matches()
        && !PUBLISHED.matcher(file.name()).matches();
  }

  /** The suffix that a merged file would have. It is absent for the kinds of file that are left. */
  private Optional<String> suffixOf(String name) {
    int dot = name.indexOf('.');
    return suffixByEnding.computeIfAbsent(
        dot < 0 ? "" : name.substring(dot), BatchPlanner::mergeableSuffix);
  }

  private static Optional<String> mergeableSuffix(String ending) {
    Matcher suffix = SUFFIX.matcher(ending);
    return Optional.of(suffix.find() ? suffix.group() : "")
        .filter(found -> mayBeText(found) || FormatDetection.hasBinarySuffix(found));
  }

  /** An empty suffix may be that of text or of a SequenceFile. */
  static boolean mayBeText(String suffix) {
    Matcher parts = TEXT.matcher(suffix);
    return parts.matches()
        && (parts.group("format") == null
            || PLAIN.matcher(parts.group("format")).matches()
            || FormatDetection.textBy(suffix) != null);
  }

  private static boolean isDelimited(String suffix) {
    RowFormat format = FormatDetection.textBy(suffix);
    return format != null && RowRules.isDelimited(format);
  }

  /** Refuses a file whose name means something to another program. */
  private void checkMayRename(String name, ListedFile file) throws Refusal {
    if (name.indexOf('+') > 0 && KAFKA_CONNECT_NAME.matcher(name).matches()) {
      throw Refusal.of(
          "%s has a name of Kafka Connect's, from which the connector learns how far it has come."
              + " Such files cannot be merged in place. Add them to another table with --only-new.",
          UserPaths.display(file.path));
    }
    if (SPARK_BUCKET.matcher(name).matches()) {
      throw Refusal.of(
          "%s is a bucket of its table, and its name says which rows it holds. Such files cannot be"
              + " merged.",
          UserPaths.display(file.path));
    }
    if (!reading.bareFiles && HIVE_NAME.matcher(name).matches()) {
      throw Refusal.of(
          "%s has a name of Hive's, so it may be a bucket of its table. If the table is not"
              + " bucketed, add --bare-files.",
          UserPaths.display(file.path));
    }
  }
}
