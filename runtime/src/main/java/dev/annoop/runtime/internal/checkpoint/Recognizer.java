package dev.annoop.runtime.internal.checkpoint;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.files.FileOps;
import dev.annoop.runtime.internal.files.Stores;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.input.list.ListedFile;
import dev.annoop.runtime.internal.logs.LogFiles;
import dev.annoop.runtime.internal.logs.ReadLog;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a file that the log does not have at its place is one that was read under another
 * name. Hashes find the few entries that are worth comparing with it.
 */
final class Recognizer {
  /** What is known of one file. With no earlier entry, it is new. */
  static final class Verdict {
    final @Nullable Fingerprint print;
    ReadLog.@Nullable Entry earlier;

    /** Why it may or may not be the earlier file. Null if it is that file. */
    @Nullable String doubt;

    Verdict(@Nullable Fingerprint print) {
      this.print = print;
    }

    boolean wasRead() {
      return earlier != null && doubt == null;
    }
  }

  /** Goes through the log. */
  interface Entries {
    void forEach(LogFiles.Visitor<ReadLog.Entry> visitor) throws IOException;
  }

  /** The usual suffixes of a file that is still being written or fetched. */
  static final Pattern UNFINISHED =
      Pattern.compile(
          "(?i)\\.(tmp|temp|part|partial|filepart|crdownload|download|uploading|in-?progress"
              + "|pending)$");

  private static final Pattern PARTITION = Pattern.compile("(?<=/)[^/=]+=[^/]*/");

  /** How many files share one pass over the log. It bounds the memory after a large move. */
  private static final int FILES_A_PASS = 20_000;

  /** Of entries that look alike, only so many of the latest are compared. */
  private static final int MOST_ALIKE = 8;

  private final Fingerprinter prints;
  private final ReadHistory history;
  private final boolean hasHeaders;
  private final Configuration conf;

  /** For each entry, the hashes that show whether another pass over the log could find anything. */
  private long[] hints = new long[1024];

  private int hintCount;

  Recognizer(ReadHistory history, boolean hasHeaders, Configuration conf) {
    this.hasHeaders = hasHeaders;
    this.prints = new Fingerprinter(conf);
    this.history = history;
    this.conf = conf;
  }

  void notice(ReadLog.Entry entry, boolean isListed) {
    if (!entry.gaveRows()) {
      return;
    }
    if (!entry.digest.isEmpty()) {
      hint(entry.start);
    }
    if (entry.digest.isEmpty() || !isListed) {
      hint(stampKey(entry.length, entry.time));
      hint(hash(withoutUnfinished(entry.path)));
    }
  }

  private void hint(long hash) {
    hints = hintCount == hints.length ? Arrays.copyOf(hints, 2 * hintCount) : hints;
    hints[hintCount++] = hash;
  }

  private boolean isHinted(long hash) {
    return Arrays.binarySearch(hints, 0, hintCount, hash) >= 0;
  }

  /** Opens the files, and no others but for earlier ones that the log has no digest of. */
  Map<ListedFile, Verdict> judge(List<ListedFile> files, Entries log) throws IOException {
    Map<ListedFile, Verdict> verdicts = new HashMap<>();
    Arrays.sort(hints, 0, files.isEmpty() ? 0 : hintCount);
    for (int from = 0; from < files.size(); from += FILES_A_PASS) {
      List<ListedFile> some = files.subList(from, Math.min(files.size(), from + FILES_A_PASS));
      Map<ListedFile, Fingerprint> taken = prints.of(some, this::isHinted);
      List<ListedFile> suspects = new ArrayList<>();
      for (ListedFile file : some) {
        Fingerprint print = taken.get(file);
        verdicts.put(file, new Verdict(print));
        if (hintCount > 0
            && ((print != null && print.knownStarts.length > 0)
                || isHinted(stampKey(file.length, file.time))
                || isHinted(hash(stem(file.identity))))) {
          suspects.add(file);
        }
      }
      if (!suspects.isEmpty()) {
        compareAll(suspects, verdicts, log);
      }
    }
    findTwins(files, verdicts);
    return verdicts;
  }

  /** A file may land together with a hard link to it, or with its compressed copy. */
  private void findTwins(List<ListedFile> files, Map<ListedFile, Verdict> verdicts)
      throws IOException {
    Map<Long, ListedFile> byStartAndTime = new HashMap<>();
    for (ListedFile file : files) {
      Verdict verdict = requireNonNull(verdicts.get(file));
      if (verdict.print == null || verdict.earlier != null) {
        continue;
      }
      List<ListedFile> others = new ArrayList<>(history.listedAt(stem(file.identity)));
      others.add(byStartAndTime.putIfAbsent(stampKey(verdict.print.start, file.time), file));
      for (ListedFile other : others) {
        Verdict its = other == file ? null : verdicts.get(other);
        if (its != null && its.print != null && its.earlier == null && verdict.earlier == null) {
          new Comparison(file, ReadHistory.entryOf(other, its.print), verdict).decide();
        }
      }
    }
  }

  private void compareAll(List<ListedFile> files, Map<ListedFile, Verdict> verdicts, Entries log)
      throws IOException {
    Map<Long, List<ReadLog.Entry>> alike = new HashMap<>();
    for (ListedFile file : files) {
      for (long key : keysOf(file, requireNonNull(verdicts.get(file)).print)) {
        alike.put(key, new ArrayList<>(0));
      }
    }
    log.forEach(
        entry -> {
          for (long key :
              entry.gaveRows()
                  ? keysOf(entry.path, entry.length, entry.time, entry.digest, entry.start)
                  : new long[0]) {
            List<ReadLog.Entry> entries = alike.get(key);
            if (entries != null) {
              entries.add(0, entry);
              entries.subList(Math.min(MOST_ALIKE, entries.size()), entries.size()).clear();
            }
          }
        });
    for (ListedFile file : files) {
      Verdict verdict = requireNonNull(verdicts.get(file));
      Set<ReadLog.Entry> candidates = new LinkedHashSet<>();
      for (long key : keysOf(file, verdict.print)) {
        candidates.addAll(requireNonNull(alike.get(key)));
      }
      for (ReadLog.Entry earlier : candidates) {
        if (!verdict.wasRead()) {
          new Comparison(file, earlier, verdict).decide();
        }
      }
    }
  }

  private long[] keysOf(ListedFile file, @Nullable Fingerprint print) {
    return print == null
        ? keysOf(file.identity, file.length, file.time, "")
        : keysOf(file.identity, file.length, file.time, print.digest, print.knownStarts);
  }

  /** From the closest likeness to the loosest. */
  private long[] keysOf(String path, long length, long time, String digest, long... starts) {
    long content = hash(digest + partitions(path));
    long stamp = stampKey(length, time);
    long[] keys = {
      content ^ time,
      stamp ^ hash(FileNames.nameOf(path) + partitions(path)),
      hash(stem(path)),
      stamp
    };
    return digest.isEmpty()
        ? Arrays.copyOfRange(keys, 1, keys.length)
        : LongStream.concat(
                LongStream.of(keys),
                LongStream.concat(LongStream.of(content), LongStream.of(starts)))
            .toArray();
  }

  private static long stampKey(long length, long time) {
    return length * 0x9E3779B97F4A7C15L + time;
  }

  private static long hash(String text) {
    long hash = 0;
    for (int i = 0; i < text.length(); i++) {
      hash = (hash + text.charAt(i)) * 0x9E3779B97F4A7C15L;
      hash ^= hash >>> 32;
    }
    return hash;
  }

  /** A path that stays the same when its file is finished or compressed. */
  private String stem(String path) {
    String finished = withoutUnfinished(path);
    return finished.substring(0, finished.length() - prints.codecSuffix(finished).length());
  }

  private static String withoutUnfinished(String path) {
    int dot = path.lastIndexOf('.');
    return dot > 0 && UNFINISHED.matcher(path).region(dot, path.length()).matches()
        ? path.substring(0, dot)
        : path;
  }

  /** The folders that give a file's rows further values, and so count as content. */
  private static String partitions(String path) {
    if (path.indexOf('=') < 0) {
      return "";
    }
    StringBuilder folders = new StringBuilder();
    for (Matcher folder = PARTITION.matcher(path); folder.find(); ) {
      folders.append(folder.group());
    }
    return folders.toString();
  }

  /** One file beside one entry. */
  private final class Comparison {
    private final ListedFile file;
    private final ReadLog.Entry earlier;
    private final Verdict verdict;
    private final boolean isListed;
    private final boolean sameTime;
    private final boolean sameStem;
    private final boolean samePath;
    private final boolean samePartition;

    Comparison(ListedFile file, ReadLog.Entry earlier, Verdict verdict) {
      this.file = file;
      this.earlier = earlier;
      this.verdict = verdict;
      isListed = history.isListed(earlier);
      sameTime = earlier.time == file.time;
      samePath = earlier.path.equals(file.identity);
      sameStem = stem(earlier.path).equals(stem(file.identity));
      samePartition = partitions(earlier.path).equals(partitions(file.identity));
    }

    void decide() throws IOException {
      // Of two files that are both there, one is the other only as a link or a compressed copy.
      if (isListed && (samePath || !sameStem)) {
        if (samePartition && !samePath && isHardLink()) {
          same();
        }
        return;
      }
      Fingerprint print = verdict.print;
      if (print != null && earlier.digest.isEmpty() && isStillThere()) {
        prints
            .of(earlier.path, earlier.length, start -> false)
            .ifPresent(
                old -> {
                  earlier.start = old.start;
                  earlier.digest = old.digest;
                });
      }
      if (print == null || earlier.digest.isEmpty()) {
        byPlaceAndTime();
      } else if (print.digest.equals(earlier.digest)) {
        ofEqualContent(print);
      } else if (print.start == earlier.start
          || LongStream.of(print.knownStarts).anyMatch(start -> start == earlier.start)) {
        ofEqualStart(print);
      }
    }

    private void byPlaceAndTime() throws IOException {
      if (!earlier.hasStamp(file.length, file.time)) {
        if (sameStem && !samePath && !(file.isOrigin && isListed)) {
          doubt("may be another form of");
        }
      } else if (file.isOrigin
          && samePartition
          && file.name().equals(FileNames.nameOf(earlier.path))) {
        // The table has moved, and nothing is left of this file but its line in the table's log.
        same();
      } else if ((samePartition || !file.isOrigin) && !isStillThere()) {
        doubt("has the length and the time of");
      }
    }

    private void ofEqualStart(Fingerprint print) throws IOException {
      String codec = prints.codecSuffix(file.identity);
      String earlierCodec = prints.codecSuffix(earlier.path);
      if (!earlierCodec.isEmpty()) {
        // The digest is of compressed bytes that are gone.
        if (!print.isWhole && !codec.equals(earlierCodec) && (sameStem || sameTime)) {
          doubt("may be another form of");
        }
        return;
      }
      if (samePath) {
        // It counts even if a copy of the earlier file has been found elsewhere.
        if (earlier.length > print.firstLine) {
          doubt("starts like the earlier");
        }
        return;
      }
      if (codec.isEmpty() && file.length <= earlier.length) {
        return;
      }
      Fingerprinter.Match match = prints.compare(file, earlier.length, earlier.digest);
      if (match == Fingerprinter.Match.EQUAL) {
        ofEqualContent(print);
      } else if (match == Fingerprinter.Match.LONGER && samePartition) {
        // Any file of a kind starts with that kind's header.
        boolean telling =
            earlier.length > print.firstLine || file.identity.startsWith(earlier.path);
        if (telling && (sameStem || !isStillThere())) {
          doubt("starts with all of");
        }
      }
    }

    private void ofEqualContent(Fingerprint print) throws IOException {
      Path path = new Path(file.path);
      if (!samePartition) {
        if (sameTime && !isStillThere()) {
          doubt("is in another partition, but has the content and the time of");
        }
      } else if (sameStem) {
        // An edit in place may have changed bytes that the digest does not cover.
        if (!samePath || print.isWhole) {
          same();
        }
      } else if (Stores.isObjectStore(path, prints.fileSystem(file.path))
          ? isWithinReach() && !isStillThere()
          : sameTime) {
        same();
      } else if (!print.isOneLine || !hasHeaders) {
        // It is a copy, or the same rows have come again. A header alone has no rows to repeat.
        doubt("has the content of");
      }
    }

    private boolean isHardLink() throws IOException {
      return !file.isOrigin
          && earlier.hasStamp(file.length, file.time)
          && UserPaths.isLocal(file.identity)
          && UserPaths.isLocal(earlier.path)
          && UserPaths.toFile(earlier.path).exists()
          && Files.isSameFile(
              UserPaths.toFile(file.identity).toPath(), UserPaths.toFile(earlier.path).toPath());
    }

    /** A file system that the input has left may no longer answer. */
    private boolean isWithinReach() {
      URI old = new Path(earlier.path).toUri();
      URI now = new Path(file.identity).toUri();
      return old.getScheme().equals(now.getScheme())
          && Objects.equals(old.getAuthority(), now.getAuthority());
    }

    /** The earlier file may only lie outside this run's input. */
    private boolean isStillThere() throws IOException {
      return isWithinReach() && Recognizer.isStillThere(earlier, conf);
    }

    private void same() {
      verdict.earlier = earlier;
      verdict.doubt = null;
    }

    private void doubt(String likeness) {
      if (verdict.earlier == null) {
        verdict.earlier = earlier;
        verdict.doubt =
            likeness + " " + UserPaths.display(earlier.path) + ", which an earlier run read";
      }
    }
  }

  static boolean isStillThere(ReadLog.Entry entry, Configuration conf) throws IOException {
    Path path = new Path(entry.path);
    FileStatus status = new FileOps(path, conf).status(path);
    return status != null && entry.hasStamp(status.getLen(), status.getModificationTime());
  }
}
