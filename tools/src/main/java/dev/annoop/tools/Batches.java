package dev.annoop.tools;

import dev.annoop.RowFormat;
import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.format.FileFormat;
import dev.annoop.runtime.internal.hadoop.UserPaths;
import dev.annoop.runtime.internal.model.Refusal;
import dev.annoop.runtime.internal.source.ListedFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Chooses which of a table's files to merge with which, by their names and sizes. */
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

  private final long target;
  private final @Nullable Boolean header;
  private final boolean bareFiles;

  Batches(long target, @Nullable Boolean header, boolean bareFiles) {
    this.target = target;
    this.header = header;
    this.bareFiles = bareFiles;
  }

  /** Takes the files in the order of their paths, which their rows keep. */
  List<Batch> of(List<ListedFile> files) throws Refusal {
    List<Batch> batches = new ArrayList<>();
    Map<String, Batch> open = new HashMap<>();
    for (ListedFile file : files) {
      checkNotBucketed(file);
      String suffix = suffix(file.name());
      if (file.growing
          || file.link
          || file.length >= target - target / 4
          || !(mayBeText(suffix) || FileFormat.hasBinarySuffix(suffix))) {
        continue;
      }
      String folder =
          file.path.substring(
              Math.min(file.relativeStart, file.path.lastIndexOf('/') + 1),
              file.path.lastIndexOf('/') + 1);
      Batch batch = open.get(folder + suffix);
      // A batch ends only once it is too large to be merged again.
      if (batch == null
          || (batch.bytes + file.length > target && batch.bytes >= target - target / 4)) {
        batch = new Batch(folder, suffix);
        open.put(folder + suffix, batch);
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

  private static String suffix(String name) {
    Matcher suffix = SUFFIX.matcher(name);
    return suffix.find() ? suffix.group() : "";
  }

  /** A SequenceFile too may have no suffix. */
  static boolean mayBeText(String suffix) {
    Matcher parts = TEXT.matcher(suffix);
    return parts.matches()
        && (parts.group("format") == null
            || PLAIN.matcher(parts.group("format")).matches()
            || FileFormat.textBy(suffix) != null);
  }

  /** Whether {@code --header} speaks of text with this suffix. */
  static boolean mayHaveHeader(String suffix) {
    return FileFormat.textBy(suffix) != RowFormat.JSON && !suffix.matches("(?i).*\\.log(\\..*)?");
  }

  private static boolean isDelimited(String suffix) {
    RowFormat format = FileFormat.textBy(suffix);
    return format != null && RowRules.isDelimited(format);
  }

  private void checkNotBucketed(ListedFile file) throws Refusal {
    if (SPARK_BUCKET.matcher(file.name()).matches()) {
      throw Refusal.of(
          "%s is a bucket of its table, and its name says which rows it holds. Such files cannot be"
              + " merged.",
          UserPaths.display(file.path));
    }
    if (!bareFiles && HIVES.matcher(file.name()).matches()) {
      throw Refusal.of(
          "%s has a name of Hive's, so it may be a bucket of its table. If the table is not"
              + " bucketed, add --bare-files.",
          UserPaths.display(file.path));
    }
  }
}
