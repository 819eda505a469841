package dev.annoop.runtime.internal.checkpoint;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.input.list.ListedFile;
import dev.annoop.runtime.internal.logs.LogFiles;
import dev.annoop.runtime.internal.logs.ReadLog;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a file that the log does not have at its place is one that was read under another
 * name. Hashes find the few entries that are worth comparing with it.
 */
final class Recognizer {

  /** Goes through the log. */
  interface Entries {
    void forEach(LogFiles.Visitor<ReadLog.Entry> visitor) throws IOException;
  }

  /** How many files share one pass over the log. It bounds the memory after a large move. */
  private static final int FILES_A_PASS = 20_000;

  /** Of entries that look alike, only so many of the latest are compared. */
  private static final int MOST_ALIKE = 8;

  private final Fingerprinter prints;
  private final ReadHistory history;

  /** For each entry, the hashes that show whether another pass over the log could find anything. */
  private long[] hints = new long[1024];

  private int hintCount;

  /** Whether plain files that were read are gone, and so may be anywhere in a new archive. */
  private boolean searchesArchives;

  Recognizer(ReadHistory history, Fingerprinter prints) {
    this.prints = prints;
    this.history = history;
  }

  void notice(ReadLog.Entry entry, boolean isListed) {
    if (!entry.gaveRows()) {
      return;
    }
    if (!entry.digest.isEmpty()) {
      hint(entry.start);
    }
    searchesArchives =
        searchesArchives || (!isListed && entry.position == null && !prints.isArchive(entry.path));
    if (entry.digest.isEmpty() || !isListed) {
      hint(stampKey(entry.length, entry.time));
      hint(hash(FileNames.withoutUnfinished(entry.path)));
      hint(nameKey(entry.path, entry.length));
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
    if (files.isEmpty()) {
      return verdicts;
    }
    Arrays.sort(hints, 0, hintCount);
    for (int from = 0; from < files.size(); from += FILES_A_PASS) {
      List<ListedFile> some = files.subList(from, Math.min(files.size(), from + FILES_A_PASS));
      Map<ListedFile, Fingerprint> byFile = prints.of(some, this::isHinted, searchesArchives);
      List<ListedFile> suspects = new ArrayList<>();
      for (ListedFile file : some) {
        Fingerprint print = byFile.get(file);
        verdicts.put(file, new Verdict(print));
        if (hintCount > 0
            && ((print != null && print.knownStarts.length > 0)
                || isHinted(stampKey(file.length, file.time))
                || isHinted(nameKey(file.identity, file.length))
                || formerNames(file).anyMatch(this::isHinted)
                || isHinted(hash(prints.stem(file.identity))))) {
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

  /**
   * A file may land together with a hard link to it, with its compressed copy, or with an archive
   * that holds it.
   */
  private void findTwins(List<ListedFile> files, Map<ListedFile, Verdict> verdicts)
      throws IOException {
    Map<Long, ListedFile> byStartAndTime = new HashMap<>();
    Map<Long, ListedFile> plainByStart = new HashMap<>();
    if (files.stream().anyMatch(file -> prints.isArchive(file.identity))) {
      for (ListedFile file : files) {
        Fingerprint print = requireNonNull(verdicts.get(file)).print;
        if (print != null && !prints.isArchive(file.identity)) {
          plainByStart.putIfAbsent(print.start, file);
        }
      }
    }
    for (ListedFile file : files) {
      Verdict verdict = requireNonNull(verdicts.get(file));
      if (verdict.print == null || verdict.earlier != null) {
        continue;
      }
      List<ListedFile> others = new ArrayList<>(history.listedAt(prints.stem(file.identity)));
      others.add(byStartAndTime.putIfAbsent(stampKey(verdict.print.start, file.time), file));
      if (!plainByStart.isEmpty() && prints.isArchive(file.identity)) {
        others.add(plainByStart.get(verdict.print.start));
      }
      for (ListedFile other : others) {
        Verdict its = other == file ? null : verdicts.get(other);
        if (its != null && its.print != null && its.earlier == null && verdict.earlier == null) {
          new Comparison(
                  file, ReadHistory.entryOf(other, its.print), other, verdict, prints, "is new too")
              .decide();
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
          new Comparison(
                  file, earlier, history.listed(earlier), verdict, prints, "an earlier run read")
              .decide();
        }
      }
    }
  }

  private long[] keysOf(ListedFile file, @Nullable Fingerprint print) {
    return print == null
        ? keysOf(file.identity, file.length, file.time, "")
        : keysOf(
            file.identity,
            file.length,
            file.time,
            print.digest,
            LongStream.concat(LongStream.of(print.knownStarts), formerNames(file)).toArray());
  }

  /**
   * A short file that has grown and been merged away shows only by its name that it was rotated.
   */
  private static LongStream formerNames(ListedFile file) {
    return file.isOrigin
        ? InputNames.namesBeforeRotation(file.identity).stream().mapToLong(Recognizer::hash)
        : LongStream.empty();
  }

  /** From the closest likeness to the loosest. */
  private long[] keysOf(String path, long length, long time, String digest, long... starts) {
    long content = hash(digest + InputNames.partitionFolders(path));
    long stamp = stampKey(length, time);
    long[] keys = {
      content ^ time,
      stamp ^ hash(FileNames.nameOf(path) + InputNames.partitionFolders(path)),
      hash(prints.stem(path)),
      nameKey(path, length),
      stamp
    };
    return digest.isEmpty()
        ? Arrays.copyOfRange(keys, 1, keys.length)
        : LongStream.concat(
                LongStream.of(keys),
                LongStream.concat(LongStream.of(content), LongStream.of(starts)))
            .toArray();
  }

  private static long nameKey(String path, long length) {
    return stampKey(length, hash(FileNames.nameOf(path) + InputNames.partitionFolders(path)));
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
}
