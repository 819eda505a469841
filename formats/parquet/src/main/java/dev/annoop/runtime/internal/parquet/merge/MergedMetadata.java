package dev.annoop.runtime.internal.parquet.merge;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.annoop.runtime.internal.parquet.read.ArrowSchema;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A file's metadata as a merged file can have it. Most entries, such as the writer's calendar and
 * zone, hold for any number of rows. But pandas notes the range of its row numbers, both in an
 * entry of its own and inside Arrow's schema.
 */
final class MergedMetadata {
  private static final String PANDAS = "pandas";
  private static final Pattern ROW_NUMBERS =
      Pattern.compile(
          "\\{\"kind\": ?\"range\", ?\"name\": ?null(, ?\"(start|stop|step)\": ?-?\\d+){3}\\}");

  /** An index whose values no column holds, or categories that only a dictionary lists. */
  private static final Pattern LOST_BY_MERGING =
      Pattern.compile("\"kind\": ?\"range\"|\"pandas_type\": ?\"categorical\"");

  final Map<String, String> entries;
  private final Map<String, String> compared;
  private boolean losesData;

  MergedMetadata(Map<String, String> stored) {
    entries = new TreeMap<>(stored);
    compared = new TreeMap<>(stored);
    String pandas = stored.get(PANDAS);
    if (pandas != null) {
      String general = ROW_NUMBERS.matcher(pandas).replaceAll("");
      entries.put(PANDAS, general);
      compared.put(PANDAS, general);
      losesData = LOST_BY_MERGING.matcher(general).find();
    }
    String arrow = stored.get(ArrowSchema.KEY);
    if (arrow != null) {
      ArrowSchema schema = new ArrowSchema(arrow);
      losesData |= schema.needsItsDictionaries();
      if (pandas != null) {
        entries.put(ArrowSchema.KEY, withoutRowNumbers(arrow));
        compared.put(ArrowSchema.KEY, schema.fieldBytes());
      }
    }
  }

  /** Spaces take their place, so that the message's offsets still hold. */
  private static String withoutRowNumbers(String arrow) {
    byte[] message = Base64.getDecoder().decode(arrow);
    Matcher range = ROW_NUMBERS.matcher(new String(message, ISO_8859_1));
    while (range.find()) {
      Arrays.fill(message, range.start(), range.end(), (byte) ' ');
    }
    return Base64.getEncoder().encodeToString(message);
  }

  /** Whether part of the data is in the metadata, where it holds for this file alone. */
  boolean losesData() {
    return losesData;
  }

  /** Equal for the files that one set of entries can describe. */
  String kind() {
    return compared.toString();
  }
}
