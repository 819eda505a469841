package dev.annoop.runtime.internal.input.skip;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.annoop.runtime.internal.files.Json;
import dev.annoop.runtime.internal.settings.InputSpec;
import dev.annoop.runtime.internal.settings.SkipLimit;
import dev.annoop.runtime.internal.spi.source.Piece;
import java.io.Closeable;
import java.io.IOException;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.jspecify.annotations.Nullable;

/** Counts and lists what a map task skips, and fails it once the job must pass a limit. */
public final class Skips implements Closeable {
  /** A percentage is checked before the job's end only once it is exceeded this many times. */
  private static final int EARLY_FAILURE_FACTOR = 10;

  private static final int FEWEST_FOR_EARLY_FAILURE = 1000;

  public final SkipCounts counts = new SkipCounts();

  private final InputSpec input;
  private final long files;
  private final long bytes;
  private final @Nullable SkipLists lists;
  private final TaskAttemptID attempt;
  private @Nullable JsonGenerator list;
  private @Nullable SkipCounts others;

  /** {@code files} and {@code bytes} measure the whole input. Without lists, it only counts. */
  public Skips(
      InputSpec input, long files, long bytes, @Nullable SkipLists lists, TaskAttemptID attempt) {
    this.input = input;
    this.files = files;
    this.bytes = bytes;
    this.lists = lists;
    this.attempt = attempt;
  }

  /** Returns a fresh count against the same limits, which writes no list. */
  public Skips unlisted() {
    return new Skips(input, files, bytes, null, attempt);
  }

  /** Serves a reader outside Annoop's own jobs, which keeps no list of what it skips. */
  public static Skips none(InputSpec input) {
    return new Skips(input, 0, 0, null, new TaskAttemptID());
  }

  /** The first chunk of a file that was cut stands for all of them. */
  public void file(Piece piece, Exception reason) throws IOException {
    counts.partialFiles +=
        (piece.length - (piece.start == 0 ? piece.fileLength : 0))
            * (2L * piece.path.hashCode() + 1);
    if (piece.start == 0) {
      counts.badFiles++;
      note(piece.path, "file", reason);
      long bad = counts.badFiles + others().badFiles;
      // How many members the archives hold is known only at the end.
      boolean past = (!input.badFiles.isShare() || files >= 0) && bad > input.badFiles.among(files);
      check(past, bad, "file", input.badFiles, reason);
    }
  }

  /** Counts a bad record. {@code bytesRead} is how many stored bytes the task has read so far. */
  public void record(String file, String place, Exception reason, long bytesRead)
      throws IOException {
    counts.badRecords++;
    counts.badBytes = (long) (bytesRead * (double) counts.badRecords / Math.max(1, counts.records));
    note(file, place, reason);
    long bad = counts.badRecords + others().badRecords;
    boolean past =
        input.badRecords.isShare()
            ? bad >= FEWEST_FOR_EARLY_FAILURE
                && (counts.badBytes + others().badBytes) / EARLY_FAILURE_FACTOR
                    > input.badRecords.among(bytes)
            : bad > input.badRecords.among(0);
    check(past, bad, "record", input.badRecords, reason);
  }

  private static void check(boolean past, long bad, String noun, SkipLimit limit, Exception reason)
      throws IOException {
    if (past) {
      throw new IOException(excess("At least " + bad, noun, limit), reason);
    }
  }

  static String excess(String count, String noun, SkipLimit limit) {
    return String.format(
        "%s %ss are bad, more than --skip-bad-%ss %s allows.", count, noun, noun, limit);
  }

  /** The tasks that had ended when this one met its first bad item. */
  private SkipCounts others() throws IOException {
    if (others == null) {
      others = lists == null ? new SkipCounts() : lists.ofOthers(attempt);
    }
    return others;
  }

  private void note(String file, String place, Exception reason) throws IOException {
    if (lists != null) {
      list = list == null ? lists.open(attempt) : list;
      String why = reason.getMessage() == null ? reason.toString() : reason.getMessage();
      list.writeStartObject();
      list.writeStringField("file", file);
      list.writeStringField("place", place);
      list.writeStringField("reason", why);
      Json.endLine(list);
    }
  }

  /** Makes this task's list count. */
  public void commit() throws IOException {
    SkipLists own = requireNonNull(lists);
    (list == null ? own.open(attempt) : list).close();
    list = null;
    own.commit(attempt, counts);
  }

  @Override
  public void close() throws IOException {
    if (list != null) {
      list.close();
    }
  }
}
