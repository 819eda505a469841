package dev.annoop.runtime.internal.logs;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.annoop.runtime.internal.files.Json;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.hadoop.Futures;
import dev.annoop.runtime.internal.spi.Refusal;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Collection;
import java.util.Locale;

/** What the files of a table's logs share: lines of JSON, after one that gives their version. */
public final class LogFiles {
  /** Where a folder keeps them. */
  public static final String FOLDER = "_annoop";

  private static final int VERSION = 2;
  private static final int TRIES = 10;

  private LogFiles() {}

  /** Is given one line of a log at a time. */
  public interface Visitor<T> {
    void visit(T line) throws IOException;
  }

  /** Runs the listing and reading of a log again if another run replaces a file of it meanwhile. */
  public static void retryIfReplaced(Futures.Work reading) throws IOException {
    for (int tries = 1; ; tries++) {
      try {
        reading.run();
        return;
      } catch (FileNotFoundException e) {
        if (tries == TRIES) {
          throw e;
        }
      }
    }
  }

  /** Reads any file of a table's log, and closes it. Refuses a newer version. */
  public static void readLines(InputStream in, Object file, Visitor<JsonParser> line)
      throws IOException {
    try (InputStream stored = in;
        JsonParser json = Json.from(stored)) {
      checkVersion(json, file);
      while (json.nextToken() != null) {
        line.visit(json);
      }
    } catch (JsonProcessingException e) {
      throw damaged(file);
    }
  }

  private static void checkVersion(JsonParser json, Object file) throws IOException {
    int version =
        json.nextToken() == JsonToken.START_OBJECT && "version".equals(json.nextFieldName())
            ? json.nextIntValue(0)
            : 0;
    if (version < 1 || version > VERSION) {
      throw version > VERSION
          ? newer(file, "of version " + version + ", and this one reads up to version " + VERSION)
          : damaged(file);
    }
    json.nextToken();
  }

  public static Refusal newer(Object file, String what) {
    return Refusal.of(
        "%s is from a newer Annoop: it is %s. Upgrade this job.", UserPaths.display(file), what);
  }

  public static Refusal damaged(Object file) {
    return Refusal.of(
        "The table's log %s is damaged. Restore it, or rebuild the table with --overwrite=all"
            + " --only-new.",
        UserPaths.display(file));
  }

  public static JsonGenerator start(OutputStream file) throws IOException {
    JsonGenerator json = Json.to(file);
    json.writeStartObject();
    json.writeNumberField("version", VERSION);
    Json.endLine(json);
    return json;
  }

  /** The number in the name of a log's file. A later file has a higher one. */
  public static long number(String name) {
    return Long.parseLong(name.split("-", -1)[1]);
  }

  /** 0 for an empty log. */
  public static long lastNumber(Collection<String> names) {
    return names.stream().mapToLong(LogFiles::number).max().orElse(0);
  }

  /** The name of the file that follows these. */
  public static String nextName(String kind, Collection<String> names, String run) {
    return String.format(Locale.ROOT, "%s-%010d-%s.jsonl", kind, lastNumber(names) + 1, run);
  }
}
