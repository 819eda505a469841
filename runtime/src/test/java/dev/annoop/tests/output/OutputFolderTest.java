package dev.annoop.tests.output;

import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.tests.JobTest;
import dev.annoop.tests.OtherFileSystem;
import dev.annoop.tests.job.FieldsTest;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.lib.input.MultipleInputs;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** No run harms an input or an earlier output. {@link JobTest} checks each for scratch files. */
class OutputFolderTest extends JobTest {
  static final Semaphore STARTED = new Semaphore(0);
  static final Semaphore RELEASED = new Semaphore(0);

  static class Obedient extends Echo {
    @Override
    protected void map(Object key, Text line, Context context)
        throws IOException, InterruptedException {
      if (line.toString().equals("fail")) {
        throw new IllegalStateException("as told");
      }
      if (line.toString().equals("wait")) {
        STARTED.release();
        RELEASED.acquire();
      }
      super.map(key, line, context);
    }
  }

  /** Stands for the committers of object stores. */
  static class OwnCommitter
      extends org.apache.hadoop.mapreduce.lib.output.committer.manifest.ManifestCommitterFactory {}

  /** Has a default port. */
  static class FileOps extends RawLocalFileSystem {
    static final List<String> OPTIONS =
        List.of("-Dfs.store.impl=" + FileOps.class.getName(), "-Dfs.store.impl.disable.cache=true");
    private URI uri;

    @Override
    public void initialize(URI name, Configuration conf) throws IOException {
      uri = URI.create("store://" + name.getAuthority());
      super.initialize(name, conf);
    }

    @Override
    public URI getUri() {
      return uri == null ? URI.create("store://bucket") : uri;
    }

    @Override
    protected int getDefaultPort() {
      return 99;
    }
  }

  private Run onStore(String... args) {
    return run(
        spec, Stream.concat(FileOps.OPTIONS.stream(), Arrays.stream(args)).toArray(String[]::new));
  }

  private final JobSpec spec = job(Obedient.class);

  @BeforeEach
  void earlierOutput() throws IOException {
    write("old", "old\n");
    write("new", "a longer line, so that its task runs first\n");
    write("fail", "fail\n");
    write("wait", "wait\n");
    run(spec, "@/old", "@/out").succeeded();
  }

  @Test
  void anExistingOutputIsReplacedOnlyOnRequestAndOnSuccess() throws IOException {
    run(spec, "@/new", "@/out").refused("already exists", "--overwrite");
    run(spec, "--overwrite", "@/new", "@/fail", "@/out").failed("as told");
    run(spec, "--overwrite", "--dry-run", "@/new", "@/out").succeeded();
    assertThat(output()).isEqualTo("old\n");
    run(spec, "--overwrite", "--reducers", "1", "@/new", "@/out").succeeded();
    assertThat(parts("out")).singleElement().asString().startsWith("a longer");
  }

  @Test
  void overwriteReplacesOnlyAJobsOutputOrAnEmptyFolder() throws IOException {
    write("mine/.notes.crc", "x");
    Files.createDirectory(dir.resolve("empty"));
    run(spec, "--overwrite", "@/new", "@/mine").refused("not a job's output");
    run(spec, "--overwrite", "@/new", "@/old").refused("not a job's output");
    run(spec, "--overwrite", "@/new", "@/empty").succeeded();
  }

  @Test
  void overwriteNeverReplacesWhatTheJobReads() throws IOException {
    Files.createSymbolicLink(dir.resolve("link"), dir.resolve("out/part-m-00000"));
    run(spec, "--overwrite", "@/out", "@/out").refused("inside the input");
    run(spec, "--overwrite", "@/link", "@/out").refused("holds the input");
    run(spec, "--overwrite", "-files", "@/link", "@/new", "@/out").refused("which the job reads");
    run(new FieldsTest.SideFiles(), "--overwrite", "--list", "@/link", "@/new", "@/out")
        .refused("which the job reads");
    assertThat(output()).isEqualTo("old\n");
  }

  @Test
  void inputIsKnownUnderAnotherSpellingOrThroughMultipleInputs() throws IOException {
    onStore("--overwrite", "store://BUCKET:99@/out", "store://bucket@/out")
        .refused("inside the input");
    assertThat(onStore("store://bucket:99@/old", "store://bucket@/old", "@/once").succeeded().err())
        .contains("1 read");
    JobSpec multiple =
        job(Echo.class)
            .configure(
                job ->
                    MultipleInputs.addInputPath(
                        job, hadoopPath("out"), TextInputFormat.class, Echo.class));
    run(multiple, "--overwrite", "@/out").refused("inside the input");
    run(multiple, "@/copy").succeeded();
    assertThat(parts("copy")).isEqualTo(parts("out")).containsExactly("old\n");
  }

  @Test
  void aFailedJobLeavesNeitherPartsNorParentFolders() {
    run(spec, "@/new", "@/fail", "@/deep/er/out").failed("as told");
    assertThat(dir.resolve("deep")).doesNotExist();
    run(spec, "@/new", "@/deep/er/12:30 %x").succeeded();
    assertThat(dir.resolve("deep/er/12:30 %x/_SUCCESS")).exists();
  }

  @Test
  void anInterruptedJobLeavesTheEarlierOutput() throws IOException {
    capture(
            () -> {
              FutureTask<Integer> job =
                  new FutureTask<>(
                      () ->
                          driver(spec)
                              .run(args("--threads=1", "--overwrite", "@/new", "@/wait", "@/out")));
              Thread client = new Thread(job);
              client.start();
              STARTED.acquire();
              client.interrupt();
              return job.get();
            })
        .failed("interrupted");
    assertThat(output()).isEqualTo("old\n");
  }

  @Test
  void ofTwoJobsOntoOneOutputTheLaterFails() throws IOException {
    capture(
            () -> {
              CompletableFuture<Integer> slow =
                  CompletableFuture.supplyAsync(() -> driver(spec).run(args("@/wait", "@/both")));
              STARTED.acquire();
              assertThat(driver(spec).run(args("@/old", "@/both"))).isZero();
              RELEASED.release();
              return slow.get();
            })
        .failed("Another run has published", "The new result is in " + dir + "/both/_annoop-");
    assertThat(parts("both")).containsExactly("old\n");
  }

  @Test
  void otherCommittersAndFileSystems() throws IOException {
    String committer = "-Dmapreduce.outputcommitter.factory.class=" + OwnCommitter.class.getName();
    assertThat(lines(job(Echo.class).totalOrder().reducers(2), committer, "@/old", "@/fail"))
        .containsExactly("fail", "old");
    run(spec, committer, "--overwrite", "@/old", "@/out").succeeded();
    assertThat(output()).isEqualTo("old\n");
    run(spec, committer, "@/new", "@/fail", "@/failed").failed("as told");
    assertThat(dir.resolve("failed")).doesNotExist();
    run(spec, OtherFileSystem.OPTION, "--overwrite", "@/new", "other:@/out").succeeded();
    assertThat(output()).startsWith("a longer");
  }

  @Test
  void aPathThatHadoopWouldExpandIsRefused() throws IOException {
    Files.createDirectory(dir.resolve("${user.name}"));
    run(spec, "@/new", "@/${user.name}/out").refused("would expand");
  }
}
