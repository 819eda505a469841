package dev.annoop.runtime.internal.skip;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.bytes.Piece;
import dev.annoop.runtime.internal.spec.InputSize;
import dev.annoop.runtime.internal.spec.InputSpec;
import dev.annoop.runtime.internal.spec.SkipLimit;
import dev.annoop.runtime.internal.text.Escapes;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.jspecify.annotations.Nullable;

/**
 * What one map task passes over. It stops the task as soon as the job is sure to be past a limit.
 */
public final class Skips implements Closeable {
  /**
   * A share is known only at the end, unless the bad part of the input is already this many times
   * too large.
   */
  private static final int FAR = 10;

  private static final int FEWEST_FOR_FAR = 1000;

  public final Tally tally = new Tally();

  private final InputSpec input;
  private final InputSize size;
  private final @Nullable SkipLedger ledger;
  private final TaskAttemptID attempt;
  private @Nullable OutputStream list;
  private @Nullable Tally others;

  /** Without a ledger, as in the sampler, nothing is listed. */
  public Skips(
      InputSpec input, InputSize size, @Nullable SkipLedger ledger, TaskAttemptID attempt) {
    this.input = input;
    this.size = size;
    this.ledger = ledger;
    this.attempt = attempt;
  }

  /** For a reader outside one of Annoop's own jobs, where nothing may be skipped. */
  public static Skips none(InputSpec input) {
    return new Skips(input, new InputSize(0, 0), null, new TaskAttemptID());
  }

  /** The first chunk of a file that was cut stands for all of them. */
  public void file(Piece piece, Exception reason) throws IOException {
    tally.partialFiles +=
        (piece.length - (piece.start == 0 ? piece.fileLength : 0))
            * (2L * piece.path.hashCode() + 1);
    if (piece.start == 0) {
      tally.badFiles++;
      note(piece.path, "file", reason);
      long bad = tally.badFiles + others().badFiles;
      // How many members the archives hold is known only at the end.
      boolean past =
          (!input.badFiles.isShare() || size.files >= 0) && bad > input.badFiles.among(size.files);
      check(past, bad, "file", input.badFiles, reason);
    }
  }

  /** Takes how many stored bytes the task has read. */
  public void record(String file, String place, Exception reason, long bytesRead)
      throws IOException {
    tally.badRecords++;
    tally.badBytes = (long) (bytesRead * (double) tally.badRecords / Math.max(1, tally.records));
    note(file, place, reason);
    long bad = tally.badRecords + others().badRecords;
    boolean past =
        input.badRecords.isShare()
            ? bad >= FEWEST_FOR_FAR
                && (tally.badBytes + others().badBytes) / FAR > input.badRecords.among(size.bytes)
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
    return count
        + " "
        + noun
        + "s are bad, more than --skip-bad-"
        + noun
        + "s "
        + limit
        + " allows.";
  }

  /** The tasks that had ended when this one met its first bad item. */
  private Tally others() throws IOException {
    if (others == null) {
      others = ledger == null ? new Tally() : ledger.ofOthers(attempt);
    }
    return others;
  }

  private void note(String file, String place, Exception reason) throws IOException {
    if (ledger != null) {
      list = list == null ? ledger.open(attempt) : list;
      String why = reason.getMessage() == null ? reason.toString() : reason.getMessage();
      list.write(
          ("{\"file\":"
                  + Escapes.json(file)
                  + ",\"place\":"
                  + Escapes.json(place)
                  + ",\"reason\":"
                  + Escapes.json(why)
                  + "}\n")
              .getBytes(UTF_8));
    }
  }

  /** Makes this task's list count. */
  public void commit() throws IOException {
    SkipLedger own = requireNonNull(ledger);
    (list == null ? own.open(attempt) : list).close();
    list = null;
    own.commit(attempt, tally);
  }

  @Override
  public void close() throws IOException {
    if (list != null) {
      list.close();
    }
  }
}
