package dev.annoop.runtime.internal.input.list;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.hadoop.Futures;
import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.Refusal;
import java.io.BufferedWriter;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * What a table's compacted files were made from, as it stands in {@code _annoop/}. With it, a job
 * that follows the table knows which of a merged file's rows it has read before.
 *
 * <p>The log of the files that were read shares the folder, the version line and the way of
 * reading.
 */
public final class MergeLog {
  public static final String FOLDER = "_annoop";
  public static final Pattern NAME = Pattern.compile("merged-\\d{10}-\\w+\\.jsonl");

  /** What the name of a merged file holds. */
  public static final String MARK = "-merged-";

  private static final int VERSION = 2;
  private static final int TRIES = 10;
  private static final JsonFactory JSON = new JsonFactory();

  /** A file that has gone into a merged one. */
  public static final class Origin {
    /** Relative to the table. */
    public String path = "";

    public long length;
    public long time;

    /** How many of the merged file's records, or bytes of its text, are from this one. */
    public long size;
  }

  /** One merged file. */
  public static final class Merge {
    /** Relative to the table. */
    public String path = "";

    public long length;

    /**
     * For text, how many bytes of header come before the first origin's. Negative where sizes count
     * records.
     */
    public long header = -1;

    /** In the order of their rows. None is itself a merged file. */
    public final List<Origin> origins = new ArrayList<>();

    /** The merged files that went into this one. */
    public final List<String> replaces = new ArrayList<>();
  }

  /** Takes one line of a log at a time. */
  public interface Visitor<T> {
    void visit(T line) throws IOException;
  }

  private MergeLog() {}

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
        JsonParser json = JSON.createParser(stored)) {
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

  /** Starts any file of a table's log. */
  public static Writer start(OutputStream file) throws IOException {
    Writer out = new BufferedWriter(new OutputStreamWriter(file, UTF_8));
    out.write("{\"version\":" + VERSION + "}\n");
    return out;
  }

  public static void write(Merge merge, Writer out) throws IOException {
    out.write(
        "{\"path\":"
            + Escapes.json(merge.path)
            + ",\"length\":"
            + merge.length
            + (merge.header < 0 ? "" : ",\"header\":" + merge.header)
            + merge.replaces.stream()
                .map(Escapes::json)
                .collect(joining(",", ",\"replaces\":[", "]"))
            + ",\"from\":[");
    String separator = "";
    for (Origin origin : merge.origins) {
      out.write(
          separator
              + "{\"path\":"
              + Escapes.json(origin.path)
              + ",\"length\":"
              + origin.length
              + ",\"time\":"
              + origin.time
              + ",\"size\":"
              + origin.size
              + "}");
      separator = ",";
    }
    out.write("]}\n");
  }

  /** Closes the stream. */
  public static void read(InputStream in, Object file, Visitor<Merge> visitor) throws IOException {
    readLines(in, file, json -> visitor.visit(merge(json, file)));
  }

  private static Merge merge(JsonParser json, Object file) throws IOException {
    Merge merge = new Merge();
    for (String key; (key = json.nextFieldName()) != null; ) {
      json.nextToken();
      switch (key) {
        case "path":
          merge.path = json.getText();
          break;
        case "length":
          merge.length = json.getLongValue();
          break;
        case "header":
          merge.header = json.getLongValue();
          break;
        case "replaces":
          while (json.nextToken() == JsonToken.VALUE_STRING) {
            merge.replaces.add(json.getText());
          }
          break;
        case "from":
          while (json.nextToken() == JsonToken.START_OBJECT) {
            merge.origins.add(origin(json, file));
          }
          break;
        default:
          throw damaged(file);
      }
    }
    return merge;
  }

  private static Origin origin(JsonParser json, Object file) throws IOException {
    Origin origin = new Origin();
    for (String key; (key = json.nextFieldName()) != null; ) {
      json.nextToken();
      switch (key) {
        case "path":
          origin.path = json.getText();
          break;
        case "length":
          origin.length = json.getLongValue();
          break;
        case "time":
          origin.time = json.getLongValue();
          break;
        case "size":
          origin.size = json.getLongValue();
          break;
        default:
          throw damaged(file);
      }
    }
    return origin;
  }
}
