package dev.annoop.tests.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.tests.JobTest;
import dev.annoop.tests.driver.FromJavaTest;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.io.Text;
import org.junit.jupiter.api.Test;

/** What a run tells of itself is true, and trouble with the telling changes nothing. */
class ReportingTest extends JobTest {
  /** Creates each file once, so it passes the check before a run and fails after it. */
  public static final class ExpiringStore extends RawLocalFileSystem {
    @Override
    public URI getUri() {
      return URI.create("expiring:///");
    }

    @Override
    public FSDataOutputStream create(Path file) throws IOException {
      if (!new File(pathToFile(file) + ".used").mkdir()) {
        throw new IllegalStateException("The token has expired");
      }
      return super.create(file);
    }
  }

  static class Slow extends Echo {
    @Override
    protected void map(Object key, Text line, Context context) throws InterruptedException {
      Thread.sleep(150);
    }
  }

  private Run reportingTo(String name) {
    return run(
        job(FromJavaTest.Keep.class),
        "-Dfs.expiring.impl=" + ExpiringStore.class.getName(),
        "--report=expiring://@/" + name + ".html",
        "--report=@/" + name + ".json",
        "@/in",
        "@/" + name);
  }

  @Test
  void aReportThatCannotBeWrittenLeavesTheOutcomeAndTheOtherReports() throws IOException {
    write("in/a", "a\n");
    assertThat(reportingTo("good").succeeded().err())
        .contains("Cannot write the report", "The token has expired", "test finished");
    assertThat(parts("good")).containsExactly("a\n");
    assertThat(dir.resolve("good.json")).content().contains("\"status\":\"succeeded\"");

    write("in/a", "reject\n");
    reportingTo("bad").failed("Cannot write the report", "test failed", "rejected");
    assertThat(dir.resolve("bad.json")).content().contains("\"status\":\"failed\"");
  }

  @Test
  void aBadReportPathDoesNotHideABadOption() {
    run(echo(), "--report=file://elsewhere/run.json", "--nonsense", "@/in", "@/out")
        .refused("Unknown option '--nonsense'");
  }

  /** The first line comes after five seconds, and the tasks take six. */
  @Test
  void oneFinishedTaskIsNotAllOfThem() throws IOException {
    for (int i = 0; i < 40; i++) {
      writeNamed("file" + i);
    }
    assertThat(run(job(Slow.class), "--threads=1", "@/in", "@/out").succeeded().err())
        .containsPattern("test: map \\d\\d?%");
  }
}
