package dev.annoop.runtime.internal.logs;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import dev.annoop.runtime.internal.files.Json;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.sink.Checkpoint;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The input that a table's rows have come from, as the parts of its {@link Checkpoint}. Each run
 * adds one part. That part takes in the latest ones that are not much larger, so there are always
 * few, and an entry is copied only a few times in its life.
 */
public final class ReadLog {
  public static final Pattern NAME = Pattern.compile("read-(\\d{10})-\\w+\\.jsonl");

  /** About how many bytes an entry has beside its paths and its position. */
  private static final int ENTRY_BYTES = 100;

  /** One input file as it was when a run took it, or how far a run has read a source. */
  public static final class Entry {
    public String path = "";
    public long length;
    public long time;

    /** A hash of the file's start, by which files that may be the same are found. */
    public long start;

    /** Empty where none was taken, as in version 1. */
    public String digest = "";

    /** The path under which its rows were read, if the run has only noted this one. */
    public @Nullable String was;

    /** Whether the path had an earlier entry. */
    public boolean again;

    /** The merged file that now holds its rows, if any. Only a run's own list has this. */
    public @Nullable Entry merged;

    /** Set for a source that is no file. */
    public @Nullable String position;

    /** Whether it was skipped as bad. */
    private boolean bad;

    public static Entry at(String source, String position) {
      Entry entry = new Entry();
      entry.path = source;
      entry.position = position;
      return entry;
    }

    public Key key() {
      return new Key(this);
    }

    public boolean gaveRows() {
      return !bad && length > 0;
    }

    public boolean hasStamp(long itsLength, long itsTime) {
      return length == itsLength && time == itsTime;
    }

    private void writeFields(JsonGenerator out) throws IOException {
      out.writeStartObject();
      out.writeStringField("path", path);
      out.writeNumberField("length", length);
      out.writeNumberField("time", time);
      if (!digest.isEmpty()) {
        out.writeNumberField("start", start);
        out.writeStringField("digest", digest);
      }
      if (was != null) {
        out.writeStringField("was", was);
      }
      if (position != null) {
        out.writeStringField("position", position);
      }
      if (bad) {
        out.writeBooleanField("bad", true);
      }
      if (again) {
        out.writeBooleanField("again", true);
      }
      if (merged != null) {
        out.writeFieldName("merged");
        merged.writeFields(out);
        out.writeEndObject();
      }
    }

    private void writeTo(JsonGenerator out) throws IOException {
      writeFields(out);
      Json.endLine(out);
    }
  }

  /**
   * Tells apart the files that have had one path. It shares the entry's text, since a run keeps one
   * for each file.
   */
  public static final class Key {
    private final String path;
    private final long length;
    private final long time;

    private Key(Entry entry) {
      path = entry.path;
      length = entry.length;
      time = entry.time;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key
          && length == ((Key) other).length
          && time == ((Key) other).time
          && path.equals(((Key) other).path);
    }

    @Override
    public int hashCode() {
      return 31 * path.hashCode() + Long.hashCode(time);
    }
  }

  /** What one run adds to the log. */
  public static final class Addition {
    private final List<Entry> entries;

    /** The number of the last part that the run has seen. */
    public final long lastRead;

    public Addition(List<Entry> entries, long lastRead) {
      this.entries = entries;
      this.lastRead = lastRead;
    }

    /** Closes the stream. */
    public void save(OutputStream file) throws IOException {
      try (JsonGenerator out = LogFiles.start(file)) {
        for (Entry entry : entries) {
          entry.writeTo(out);
        }
      }
    }

    public static Addition load(InputStream in, Object file, long lastRead) throws IOException {
      List<Entry> entries = new ArrayList<>();
      LogFiles.readLines(in, file, json -> entries.add(entry(json, file)));
      return new Addition(entries, lastRead);
    }

    /**
     * The addition as a sink commits it.
     *
     * @param rebuilds whether the run replaces all of the table, and so all of the log
     * @param badFiles the identities of the files that the run has skipped
     */
    public Checkpoint.Change change(String run, boolean rebuilds, Set<String> badFiles) {
      Collection<Entry> logged = markBad(entries, badFiles);
      return (stored, added) -> {
        NavigableMap<String, Long> parts = new TreeMap<>(stored.parts());
        List<String> replaced = rebuilds ? new ArrayList<>(parts.keySet()) : takenIn(parts);
        if (!rebuilds) {
          checkNotTaken(stored, parts.keySet());
        }
        try (JsonGenerator out =
            LogFiles.start(added.create(LogFiles.nextName("read", parts.keySet(), run)))) {
          // Of a source's positions, only the last counts.
          Map<String, Entry> positions = new LinkedHashMap<>();
          LogFiles.Visitor<Entry> copy =
              entry -> {
                if (entry.position == null) {
                  entry.writeTo(out);
                } else {
                  positions.put(entry.path, entry);
                }
              };
          List<String> folded = rebuilds ? Collections.emptyList() : replaced;
          read(stored, folded, copy);
          folded.forEach(part -> positions.put(part, Entry.at(part, "")));
          for (Entry entry : logged) {
            copy.visit(entry);
          }
          for (Entry entry : positions.values()) {
            entry.writeTo(out);
          }
        }
        return replaced;
      };
    }

    private List<String> takenIn(NavigableMap<String, Long> parts) {
      List<String> names = new ArrayList<>();
      long size =
          entries.stream()
              .mapToLong(
                  entry ->
                      ENTRY_BYTES
                          + entry.path.length()
                          + Objects.toString(entry.position, "").length()
                          + Objects.toString(entry.was, "").length())
              .sum();
      for (Map.Entry<String, Long> part : parts.descendingMap().entrySet()) {
        if (part.getValue() > 2 * size) {
          break;
        }
        size += part.getValue();
        names.add(0, part.getKey());
      }
      return names;
    }

    private void checkNotTaken(Checkpoint stored, Set<String> parts) throws IOException {
      List<String> unseen =
          parts.stream().filter(part -> LogFiles.number(part) > lastRead).collect(toList());
      if (unseen.isEmpty()) {
        return;
      }
      Map<String, List<Entry>> byPath =
          entries.stream()
              .filter(entry -> entry.was == null)
              .collect(groupingBy(entry -> entry.path));
      // A file may have been moved or compressed between the listings of the two runs.
      Set<String> contents =
          entries.stream()
              .filter(entry -> entry.was == null)
              .map(entry -> entry.start + " " + entry.time)
              .collect(toSet());
      read(
          stored,
          unseen,
          theirs -> {
            if (byPath.getOrDefault(theirs.path, Collections.emptyList()).stream()
                    .anyMatch(ours -> !ours.again || ours.hasStamp(theirs.length, theirs.time))
                || (!theirs.digest.isEmpty()
                    && contents.contains(theirs.start + " " + theirs.time))) {
              throw FatalException.of(
                  "Another run has added %s to the table meanwhile, so this one adds nothing. The"
                      + " next takes what is still new.",
                  theirs.position == null ? UserPaths.display(theirs.path) : "the same input");
            }
          });
    }
  }

  private ReadLog() {}

  /** Visits all entries from the oldest on, and returns the number of the last part. */
  public static long read(Checkpoint stored, LogFiles.Visitor<Entry> visitor) throws IOException {
    Set<String> parts = new TreeSet<>(stored.parts().keySet());
    read(stored, parts, visitor);
    return LogFiles.lastNumber(parts);
  }

  /** Whether the log has this part, or one that has taken it in and so names it. */
  public static boolean descendsFrom(Checkpoint stored, String part) throws IOException {
    NavigableSet<String> parts = new TreeSet<>(stored.parts().keySet());
    boolean[] found = {parts.contains(part)};
    if (!found[0]) {
      read(stored, parts.tailSet(part), entry -> found[0] |= entry.path.equals(part));
    }
    return found[0];
  }

  /** How many of the parts no other has taken in. */
  public static int countDistinct(Checkpoint stored) throws IOException {
    Set<String> parts = new HashSet<>(stored.parts().keySet());
    read(stored, entry -> parts.remove(entry.path));
    return parts.size();
  }

  /** The digest of the last file in a part that has one, or else nothing. */
  public static String lastDigest(Checkpoint stored, String part) throws IOException {
    String[] last = {""};
    read(
        stored,
        Collections.singleton(part),
        entry -> last[0] = entry.digest.isEmpty() ? last[0] : entry.digest);
    return last[0];
  }

  private static void read(
      Checkpoint stored, Collection<String> parts, LogFiles.Visitor<Entry> visitor)
      throws IOException {
    for (String part : parts) {
      String file = stored.describe(part);
      LogFiles.readLines(stored.open(part), file, json -> visitor.visit(entry(json, file)));
    }
  }

  private static Entry entry(JsonParser json, Object file) throws IOException {
    Entry entry = new Entry();
    for (String key; (key = json.nextFieldName()) != null; ) {
      json.nextToken();
      switch (key) {
        case "path":
          entry.path = json.getText();
          break;
        case "length":
          entry.length = json.getLongValue();
          break;
        case "time":
          entry.time = json.getLongValue();
          break;
        case "start":
          entry.start = json.getLongValue();
          break;
        case "digest":
          entry.digest = json.getText();
          break;
        case "was":
          entry.was = json.getText();
          break;
        case "position":
          entry.position = json.getText();
          break;
        case "bad":
          entry.bad = json.getBooleanValue();
          break;
        case "again":
          entry.again = json.getBooleanValue();
          break;
        case "merged":
          entry.merged = entry(json, file);
          break;
        default:
          throw LogFiles.damaged(file);
      }
    }
    if (entry.path.isEmpty()) {
      throw LogFiles.damaged(file);
    }
    return entry;
  }

  /**
   * A bad merged file is logged in place of its origins, so that those are still new once it is
   * restored.
   */
  private static Collection<Entry> markBad(Collection<Entry> taken, Set<String> bad) {
    List<Entry> logged = new ArrayList<>(taken.size());
    Set<Key> badMerged = new HashSet<>();
    for (Entry entry : taken) {
      Entry holder = entry.merged;
      boolean isInBadFile = holder != null && bad.contains(holder.path);
      Entry file = isInBadFile ? requireNonNull(holder) : entry;
      file.bad = file.merged == null && bad.contains(file.path);
      file.merged = null;
      if (!isInBadFile || badMerged.add(file.key())) {
        logged.add(file);
      }
    }
    return logged;
  }
}
