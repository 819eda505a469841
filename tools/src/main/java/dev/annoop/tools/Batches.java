package dev.annoop.tools;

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
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.format.FormatDetection;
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
import org.jspecify.annotations.Nullable;

/** Chooses which of a table's files to merge with which, by their names, sizes and access. */
final class Batches {
  private static final String CODEC =
      "gz|gzip|bz2|bzip2|xz|zst|zstd|lz4|lz4raw|lz4hadoop|snappy|sz|deflate";

  /** The marks for empty partition values, and then the format and the codec in either order. */
  private static final Pattern SUFFIX =
      Pattern.compile(
          "(?i)(\\.[^.=]+=)*(\\.(" + CODEC + "))?(\\.[a-z][a-z0-9]{0,9})?(\\.(" + CODEC + "))?$");

  /** The same, with no codec before the format. */
  private static final Pattern TEXT =
      Pattern.compile("(?i)(\\.[^.=]+=)*(?<format>\\.[a-z]+)??(\\.(" + CODEC + "))?");

  private static final Pattern PLAIN = Pattern.compile("(?i)\\.(txt|text|log)");
  private static final Pattern SPARK_BUCKET =
      Pattern.compile("part-.*_\\d{5}(\\..*)?|bucket_\\d+.*");
  private static final Pattern HIVES = Pattern.compile("\\d{6}_\\d+(_copy_\\d+)?(\\..*)?");

  private static final Pattern KAFKA_CONNECTS =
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
  private final @Nullable Boolean header;
  private final boolean bareFiles;
  private final long youngest;

  Batches(long target, @Nullable Boolean header, boolean bareFiles, Duration minAge) {
    this.target = target;
    this.header = header;
    this.bareFiles = bareFiles;
    // A file's clock may be ahead of this one.
    this.youngest =
        minAge.isZero() ? Long.MAX_VALUE : System.currentTimeMillis() - minAge.toMillis();
  }

  /** Takes the files in the order of their paths, which their rows keep. */
  List<Batch> of(List<ListedFile> files, Path table, Configuration conf) throws IOException {
    boolean mayBeOpen = !Stores.isObjectStore(table, table.getFileSystem(conf));
    Map<String, ListedFile> small = new LinkedHashMap<>();
    Map<String, String> suffixes = new HashMap<>();
    Map<String, Optional<String>> byEnding = new HashMap<>();
    for (ListedFile file : files) {
      String name = file.name();
      checkNameIsFree(name, file);
      Optional<String> suffix =
          byEnding.computeIfAbsent(
              name.contains(".") ? name.substring(name.indexOf('.')) : "",
              Batches::mergeableSuffix);
      if (file.growing
          || file.link
          || file.length >= target - target / 4
          || name.getBytes(UTF_8).length > LONGEST_NAME
          || !suffix.isPresent()) {
        continue;
      }
      if (mayBeOpen && couldGrow(file)) {
        young++;
        continue;
      }
      String path =
          file.path.substring(Math.min(file.relativeStart, file.path.length() - name.length()));
      small.put(path, file);
      suffixes.put(path, suffix.get());
    }
    Map<String, Long> inFolder =
        small.keySet().stream().collect(groupingBy(FileNames::folderOf, Collectors.counting()));
    small.keySet().removeIf(path -> inFolder.getOrDefault(FileNames.folderOf(path), 0L) < 2);
    Map<String, Access> accesses = Access.of(small.keySet(), table, new FileOps(table, conf));
    small.keySet().retainAll(accesses.keySet());

    List<Batch> batches = new ArrayList<>();
    Map<List<Object>, Batch> open = new HashMap<>();
    for (Map.Entry<String, ListedFile> entry : small.entrySet()) {
      ListedFile file = entry.getValue();
      String folder = FileNames.folderOf(entry.getKey());
      String suffix = requireNonNull(suffixes.get(entry.getKey()));
      Access access = requireNonNull(accesses.get(entry.getKey()));
      List<Object> kind = Arrays.asList(folder, suffix, access);
      Batch batch = open.get(kind);
      // A batch ends only once it is too large to be merged again.
      if (batch == null
          || (batch.bytes + file.length > target && batch.bytes >= target - target / 4)) {
        batch = new Batch(folder, suffix, access);
        open.put(kind, batch);
        batches.add(batch);
      }
      batch.files.add(new Batch.Small(file));
      batch.bytes += file.length;
    }
    batches.removeIf(batch -> batch.files.size() < 2);
    if (header == null && batches.stream().anyMatch(batch -> isDelimited(batch.suffix))) {
      throw new Refusal(
          "The table has CSV or TSV files. Say whether they start with a header: --header=true or"
              + " --header=false.");
    }
    return batches;
  }

  /** HDFS says itself whether a file is open. */
  private boolean couldGrow(ListedFile file) {
    return file.time > youngest
        && !file.identity.startsWith("hdfs:")
        && !HAS_FOOTER.matcher(file.name()).matches()
        && !PUBLISHED.matcher(file.name()).matches();
  }

  /** Takes a name from its first dot on. Empty for the kinds of file that are left. */
  private static Optional<String> mergeableSuffix(String ending) {
    Matcher suffix = SUFFIX.matcher(ending);
    return Optional.of(suffix.find() ? suffix.group() : "")
        .filter(found -> mayBeText(found) || FormatDetection.hasBinarySuffix(found));
  }

  /** A SequenceFile too may have no suffix. */
  static boolean mayBeText(String suffix) {
    Matcher parts = TEXT.matcher(suffix);
    return parts.matches()
        && (parts.group("format") == null
            || PLAIN.matcher(parts.group("format")).matches()
            || FormatDetection.textBy(suffix) != null);
  }

  /** Whether {@code --header} speaks of text with this suffix. */
  static boolean mayHaveHeader(String suffix) {
    return FormatDetection.textBy(suffix) != RowFormat.JSON
        && !suffix.matches("(?i).*\\.log(\\..*)?");
  }

  private static boolean isDelimited(String suffix) {
    RowFormat format = FormatDetection.textBy(suffix);
    return format != null && RowRules.isDelimited(format);
  }

  /** Refuses a file whose name means something to another program. */
  private void checkNameIsFree(String name, ListedFile file) throws Refusal {
    if (name.indexOf('+') > 0 && KAFKA_CONNECTS.matcher(name).matches()) {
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
    if (!bareFiles && HIVES.matcher(name).matches()) {
      throw Refusal.of(
          "%s has a name of Hive's, so it may be a bucket of its table. If the table is not"
              + " bucketed, add --bare-files.",
          UserPaths.display(file.path));
    }
  }
}
