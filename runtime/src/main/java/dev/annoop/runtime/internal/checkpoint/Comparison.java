package dev.annoop.runtime.internal.checkpoint;

import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.files.FileOps;
import dev.annoop.runtime.internal.files.Stores;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.input.list.ListedFile;
import dev.annoop.runtime.internal.logs.ReadLog;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Judges whether one listed file is the one that an entry of the log stands for. */
final class Comparison {
  private final Fingerprinter prints;
  private final ListedFile file;
  private final ReadLog.Entry earlier;
  private final Verdict verdict;
  private final String standing;
  private final boolean isListed;
  private final boolean isMergedAway;
  private final boolean sameTime;
  private final boolean sameStem;
  private final boolean samePath;
  private final boolean samePartition;

  /**
   * @param listed the earlier file, if it is listed as it was
   * @param standing what a message says of the earlier file
   */
  Comparison(
      ListedFile file,
      ReadLog.Entry earlier,
      @Nullable ListedFile listed,
      Verdict verdict,
      Fingerprinter prints,
      String standing) {
    this.prints = prints;
    this.standing = standing;
    this.file = file;
    this.earlier = earlier;
    this.verdict = verdict;
    isListed = listed != null;
    isMergedAway = listed != null && listed.isOrigin;
    sameTime = earlier.time == file.time;
    samePath = earlier.path.equals(file.identity);
    sameStem = prints.stem(earlier.path).equals(prints.stem(file.identity));
    samePartition =
        InputNames.partitionFolders(earlier.path)
            .equals(InputNames.partitionFolders(file.identity));
  }

  void decide() throws IOException {
    Fingerprint print = verdict.print;
    if (print != null
        && print.start == earlier.start
        && prints.isArchive(file.identity) != prints.isArchive(earlier.path)
        && prints.showsRows(print)) {
      if (prints.isArchive(file.identity)) {
        doubt("holds a file that starts like");
      } else if (verdict.earlier == null) {
        doubt("may have been unpacked, with others, from");
        verdict.remedy = "Move all that was unpacked out of the input";
      }
      return;
    }
    // Of two files that are both there, one is the other only as a link or a compressed copy.
    if (isListed && (samePath || !sameStem)) {
      if (samePartition && !samePath && isHardLink()) {
        same();
      } else if (samePath
          && isMergedAway
          && print != null
          && print.startsWith(earlier.start)
          && earlier.length > print.firstLine) {
        doubt("starts like the earlier, now merged,");
      }
      return;
    }
    if (print != null && earlier.digest.isEmpty() && isStillThere()) {
      prints
          .of(earlier)
          .ifPresent(
              old -> {
                earlier.start = old.start;
                earlier.digest = old.digest;
              });
    }
    if (isCopyOfAppended()) {
      same();
    } else if (print == null || earlier.digest.isEmpty()) {
      byPlaceAndTime();
    } else if (print.digest.equals(earlier.digest)) {
      ofEqualContent(print);
    } else if (print.startsWith(earlier.start)) {
      ofEqualStart(print);
    }
    if (file.isOrigin
        && file.length >= earlier.length
        && InputNames.namesBeforeRotation(file.identity).contains(earlier.path)
        && !isStillThere()) {
      doubt("may be a rotated form of");
    }
  }

  /**
   * A table may be copied with new times, and then compacted, so that only names are left to
   * compare.
   */
  private boolean isCopyOfAppended() {
    return samePartition
        && file.length == earlier.length
        && FileNames.isAppended(file.name())
        && file.name().equals(FileNames.nameOf(earlier.path))
        && (verdict.print == null
            || earlier.digest.isEmpty()
            || verdict.print.digest.equals(earlier.digest));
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
      } else if (samePartition
          && (print.startsWithLinesOf(earlier.start)
              || (print.start == earlier.start && prints.showsRows(print)))
          && !isStillThere()) {
        doubt("starts like");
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
    if (file.isOrigin) {
      if (samePartition && !isStillThere()) {
        doubt("starts like");
      }
      return;
    }
    Fingerprinter.Match match = prints.compare(file, earlier.length, earlier.digest);
    if (match == Fingerprinter.Match.EQUAL) {
      ofEqualContent(print);
    } else if (match == Fingerprinter.Match.LONGER && samePartition) {
      // Any file of a kind starts with that kind's header.
      boolean telling = earlier.length > print.firstLine || file.identity.startsWith(earlier.path);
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
      if (print.isWhole || (!samePath && !hasAnotherTime())) {
        same();
      } else if (!samePath) {
        doubt("has another time, and so may be an edited form of");
      }
    } else if (Stores.isObjectStore(path, prints.fileSystem(file.path))
        ? isWithinReach() && !isStillThere()
        : sameTime) {
      same();
    } else if (!print.isOneLine || !prints.hasHeaders) {
      // It is a copy, or the same rows have come again. A header alone has no rows to repeat.
      doubt(
          print.isWhole
              ? "has the content of"
              : "has the length, and where it is sampled the content, of");
    }
  }

  /**
   * Whether it was made from a file of another time than the earlier one. The usual compressors
   * keep at least the seconds.
   */
  private boolean hasAnotherTime() throws IOException {
    return file.time / 1000 != earlier.time / 1000
        && !Stores.isObjectStore(new Path(file.path), prints.fileSystem(file.path))
        && prints.tellsOfAnotherTime(file, earlier.time);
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
    return isWithinReach() && isStillThere(earlier, prints.conf);
  }

  private void same() {
    verdict.earlier = earlier;
    verdict.doubt = null;
    verdict.remedy = null;
  }

  private void doubt(String likeness) {
    if (verdict.earlier == null) {
      verdict.earlier = earlier;
      verdict.doubt = likeness + " " + UserPaths.display(earlier.path) + ", which " + standing;
    }
  }

  static boolean isStillThere(ReadLog.Entry entry, Configuration conf) throws IOException {
    Path path = new Path(entry.path);
    FileStatus status = new FileOps(path, conf).status(path);
    return status != null && entry.hasStamp(status.getLen(), status.getModificationTime());
  }
}
