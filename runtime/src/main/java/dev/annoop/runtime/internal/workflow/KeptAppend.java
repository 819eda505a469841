package dev.annoop.runtime.internal.workflow;

import dev.annoop.runtime.internal.files.Stamps;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.output.JobOutput;
import dev.annoop.runtime.internal.spi.Refusal;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * The note that a step has begun to append to a further output. It is written before the job
 * starts, so a rerun knows of rows that were added even if the client was killed. Rows that were
 * appended cannot be replaced, so the step must not run twice.
 */
final class KeptAppend {
  private final Path file;
  private final JobOutput output;
  private final Configuration conf;

  /** Empty unless an earlier try has begun this append. */
  private final Properties earlier;

  private final Properties now = new Properties();

  KeptAppend(Path file, JobOutput output, Configuration conf) throws IOException {
    this.file = file;
    this.output = output;
    this.conf = conf;
    earlier = KeptSteps.load(file, conf);
    String version = output.version();
    now.setProperty("table", version.isEmpty() ? "" : Stamps.hash(Stream.of(version)));
    now.setProperty("runs", String.join("\n", output.leftovers()));
  }

  /**
   * Whether the table may hold rows of an earlier try, or may still get them.
   *
   * @param finished whether such a try has saved the step there, perhaps without appending
   */
  boolean mayHaveAdded(boolean finished, boolean jobsOutliveClient) {
    String table = now.getProperty("table");
    if (earlier.isEmpty()) {
      return finished && !table.isEmpty();
    }
    return (!table.isEmpty() && !table.equals(earlier.getProperty("table")))
        || (jobsOutliveClient && !runsIn(earlier).containsAll(runsIn(now)));
  }

  private static Set<String> runsIn(Properties note) {
    Set<String> runs = new HashSet<>(Arrays.asList(note.getProperty("runs", "").split("\n", -1)));
    runs.remove("");
    return runs;
  }

  /** Refuses to run the step again, for a reason that continues "An earlier try". */
  Refusal refusal(String reason, String remedy) {
    return Refusal.of(
        "An earlier try %s, so running it again could add its rows to %s twice. %sTo start"
            + " afresh, take out what the earlier tries have saved, and delete %s.",
        reason, UserPaths.display(output.path()), remedy, UserPaths.display(file.getParent()));
  }

  void begin() throws IOException {
    KeptSteps.save(now, file, conf);
  }

  /** Withdraws the note after a failed job, if it is certain that the job has added nothing. */
  void failed() throws IOException {
    if (runsIn(now).containsAll(output.leftovers()) && !output.mayHaveAdded()) {
      file.getFileSystem(conf).delete(file, false);
    }
  }
}
