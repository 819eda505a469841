package dev.annoop.runtime.internal.logs;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.annoop.runtime.internal.files.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * What a table's compacted files were made from, as it stands in {@code _annoop/}. With it, a job
 * that follows the table knows which of a merged file's rows it has read before.
 */
public final class MergeLog {
  public static final Pattern NAME = Pattern.compile("merged-\\d{10}-\\w+\\.jsonl");

  /** What the name of a merged file holds. */
  public static final String MARK = "-merged-";

  /** A file that has gone into a merged one. */
  public static final class Origin implements Serializable {
    private static final long serialVersionUID = 1L;

    /** The path from the table. */
    public final String path;

    public final long length;
    public final long time;

    /** How many of the merged file's records, or bytes of its text, are from this one. */
    public final long size;

    /** As in a {@link ReadLog.Entry}. A log of version 1 has neither. */
    public long start;

    public String digest = "";

    public Origin(String path, long length, long time, long size) {
      this.path = path;
      this.length = length;
      this.time = time;
      this.size = size;
    }

    public Origin withContent(long ownStart, String ownDigest) {
      start = ownStart;
      digest = ownDigest;
      return this;
    }
  }

  /** One merged file. */
  public static final class Merge {
    /** The path from the table. */
    public String path = "";

    public long length;

    /** As it was written. It is 0 in a log of version 1. */
    public long time;

    /**
     * For text, how many bytes of header come before the first origin's. Negative where sizes count
     * records.
     */
    public long header = -1;

    /** The origins are in the order of their rows. None is itself a merged file. */
    public final List<Origin> origins = new ArrayList<>();

    /** The merged files that went into this one. */
    public final List<String> replaces = new ArrayList<>();

    /** The sum of the origins' sizes. */
    public long size() {
      return origins.stream().mapToLong(origin -> origin.size).sum();
    }
  }

  private MergeLog() {}

  public static void write(Merge merge, JsonGenerator out) throws IOException {
    out.writeStartObject();
    out.writeStringField("path", merge.path);
    out.writeNumberField("length", merge.length);
    out.writeNumberField("time", merge.time);
    if (merge.header >= 0) {
      out.writeNumberField("header", merge.header);
    }
    out.writeFieldName("replaces");
    out.writeArray(merge.replaces.toArray(new String[0]), 0, merge.replaces.size());
    out.writeArrayFieldStart("from");
    for (Origin origin : merge.origins) {
      out.writeStartObject();
      out.writeStringField("path", origin.path);
      out.writeNumberField("length", origin.length);
      out.writeNumberField("time", origin.time);
      out.writeNumberField("size", origin.size);
      if (!origin.digest.isEmpty()) {
        out.writeNumberField("start", origin.start);
        out.writeStringField("digest", origin.digest);
      }
      out.writeEndObject();
    }
    out.writeEndArray();
    Json.endLine(out);
  }

  /** Writes a whole file, and closes it. */
  public static void write(List<Merge> merges, OutputStream file) throws IOException {
    try (JsonGenerator out = LogFiles.start(file)) {
      for (Merge merge : merges) {
        write(merge, out);
      }
    }
  }

  /** Closes the stream. */
  public static void read(InputStream in, Object file, LogFiles.Visitor<Merge> visitor)
      throws IOException {
    LogFiles.readLines(in, file, json -> visitor.visit(merge(json, file)));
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
        case "time":
          merge.time = json.getLongValue();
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
          throw LogFiles.damaged(file);
      }
    }
    return merge;
  }

  private static Origin origin(JsonParser json, Object file) throws IOException {
    String path = "";
    long length = 0;
    long time = 0;
    long size = 0;
    long start = 0;
    String digest = "";
    for (String key; (key = json.nextFieldName()) != null; ) {
      json.nextToken();
      switch (key) {
        case "path":
          path = json.getText();
          break;
        case "length":
          length = json.getLongValue();
          break;
        case "time":
          time = json.getLongValue();
          break;
        case "start":
          start = json.getLongValue();
          break;
        case "digest":
          digest = json.getText();
          break;
        case "size":
          size = json.getLongValue();
          break;
        default:
          throw LogFiles.damaged(file);
      }
    }
    return new Origin(path, length, time, size).withContent(start, digest);
  }
}
