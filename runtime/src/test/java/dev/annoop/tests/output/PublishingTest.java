package dev.annoop.tests.output;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.contentOf;

import com.sun.net.httpserver.HttpServer;
import dev.annoop.runtime.driver.JobDriver;
import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.tests.JobTest;
import dev.annoop.tests.OtherFileSystem;
import dev.annoop.tests.job.FieldsTest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.SequenceFileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.LazyOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.MultipleOutputs;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a job writes reaches the output whole, or the run fails and says where it is. */
public class PublishingTest extends JobTest {
  private static final String MANIFEST_NAME =
      "dev.annoop.tests.output.OutputFolderTest$OwnCommitter";
  private static final String MANIFEST =
      "-Dmapreduce.outputcommitter.factory.class=" + MANIFEST_NAME;

  /** Each line is an order. */
  static class Busy extends Echo {
    @Override
    protected void map(Object key, Text line, Context context)
        throws IOException, InterruptedException {
      Configuration conf = context.getConfiguration();
      Path out = Path.of(conf.get("out"));
      String order = line.toString();
      switch (order) {
        case "beside" ->
            create(
                new org.apache.hadoop.fs.Path(
                    FileOutputFormat.getOutputPath(context) + "-rejects/part"),
                conf);
        case "inside" ->
            create(
                new org.apache.hadoop.fs.Path(
                    FileOutputFormat.getOutputPath(context), "direct/" + context.getJobID()),
                conf);
        case "stray" -> {
          org.apache.hadoop.fs.Path result = FileOutputFormat.getWorkOutputPath(context);
          while (!result.getName().equals("result")) {
            result = result.getParent();
          }
          create(new org.apache.hadoop.fs.Path(result, "other-m-00000"), conf);
        }
        case "remove all" -> remove(out.getParent(), "_annoop.*");
        case "remove temporary" -> remove(out.getParent(), "_temporary");
        case "remove a part" -> remove(out.getParent(), "part-m-00000");
        case "count" ->
            context
                .getCounter("Files", context.getInputSplit().toString().replaceAll(".*/", ""))
                .increment(1);
        case "unclosed" -> {
          MultipleOutputs<Text, NullWritable> outputs = new MultipleOutputs<>(context);
          outputs.write(line, NullWritable.get(), "by/path");
          outputs.write(
              line, NullWritable.get(), FileOutputFormat.getOutputPath(context) + "/full");
          outputs.write("text", line, NullWritable.get());
          outputs.write("sequence", line, NullWritable.get());
          return;
        }
        case "fail" -> throw new IllegalStateException("as told");
        default -> {}
      }
      super.map(key, line, context);
    }

    private static void create(org.apache.hadoop.fs.Path file, Configuration conf)
        throws IOException {
      file.getFileSystem(conf).create(file).close();
    }

    private static void remove(Path root, String name) throws IOException {
      try (Stream<Path> all = Files.walk(root)) {
        all.filter(
                path ->
                    path.toString().contains("_annoop")
                        && path.getFileName().toString().matches(name))
            .toList()
            .forEach(path -> FileUtil.fullyDelete(path.toFile()));
      }
    }
  }

  /** Copies and then deletes, as an object store does, and breaks at one of its steps. */
  public static class Brittle extends RawLocalFileSystem {
    public static final AtomicInteger STEPS_LEFT = new AtomicInteger();

    @Override
    public URI getUri() {
      return URI.create("brittle:///");
    }

    private void step() throws IOException {
      int left = STEPS_LEFT.decrementAndGet();
      if (left == 0 || (left < 0 && getConf().getBoolean("stays-down", false))) {
        throw new IOException("the store is down");
      }
    }

    @Override
    public boolean rename(org.apache.hadoop.fs.Path from, org.apache.hadoop.fs.Path to)
        throws IOException {
      if (getFileStatus(from).isDirectory()) {
        mkdirs(to);
        for (FileStatus child : listStatus(from)) {
          rename(child.getPath(), new org.apache.hadoop.fs.Path(to, child.getPath().getName()));
        }
      } else {
        step();
        Files.copy(pathToFile(from).toPath(), pathToFile(to).toPath());
      }
      return delete(from, true);
    }

    @Override
    public boolean delete(org.apache.hadoop.fs.Path path, boolean recursive) throws IOException {
      if (exists(path)) {
        step();
      }
      return super.delete(path, recursive);
    }

    @Override
    public void setPermission(org.apache.hadoop.fs.Path path, FsPermission permission) {}
  }

  private final JobSpec spec =
      job(Busy.class).configure(job -> job.getConfiguration().set("out", dir + "/out"));

  @BeforeEach
  void earlierOutput() throws IOException {
    write("old", "old\n");
    write("new", "a line that is long, so that its task runs first\n");
    run(spec, "@/old", "@/out").succeeded();
  }

  private String order(String order) throws IOException {
    return write("orders/" + order, order + "\n").toString();
  }

  @Test
  void tasksSeeTheRealOutputAndKeepWhatTheyWriteThemselves() throws IOException {
    run(spec, "--overwrite", order("beside"), order("inside"), "@/out").succeeded();
    assertThat(dir.resolve("out-rejects/part")).exists();
    String[] first =
        dir.resolve("out/direct").toFile().list((folder, name) -> name.startsWith("job"));

    run(spec, "--overwrite", order("inside"), "@/out").succeeded();
    assertThat(dir.resolve("out/direct").toFile().list((folder, name) -> name.startsWith("job")))
        .hasSize(1)
        .doesNotContain(first);
    assertThat(output()).isEqualTo("inside\n");
  }

  @Test
  void overwriteKeepsTheFolderItselfAndFollowsNoLink() throws IOException {
    Path out = dir.resolve("out");
    Files.setPosixFilePermissions(out, PosixFilePermissions.fromString("rwx------"));
    Object inode = Files.getAttribute(out, "unix:ino");
    Files.createSymbolicLink(out.resolve("link"), dir.resolve("orders"));
    String order = order("kept");

    run(spec, "--overwrite", "@/new", "@/out").succeeded();

    assertThat(Files.getAttribute(out, "unix:ino")).isEqualTo(inode);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(out)))
        .isEqualTo("rwx------");
    assertThat(out.resolve("link")).doesNotExist();
    assertThat(Path.of(order)).exists();
  }

  @ParameterizedTest
  @ValueSource(strings = {"remove all", "remove temporary", "remove a part"})
  void aResultWithAnythingMissingIsNotPublished(String damage) throws IOException {
    run(spec, "--threads=1", "--overwrite", "@/new", order(damage), order("x"), "@/out")
        .failed("incomplete", "removed while the job ran");
    assertThat(output()).isEqualTo("old\n");
    assertThat(dir.resolve("out/_SUCCESS")).exists();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Tag("slow")
  void whereverPublishingBreaksEachOutputIsWholeAndNamed(boolean staysDown) throws IOException {
    mayLeaveWork = true;
    String brittle = "-Dfs.brittle.impl=" + Brittle.class.getName();
    Set<String> outcomes = new TreeSet<>();
    for (int step = 1; Brittle.STEPS_LEFT.get() <= 0 || step == 1; step++) {
      FileUtil.fullyDelete(dir.resolve("out").toFile());
      Map<String, String> old = Map.of("part-m-00000", "old 0\n", "sub/part-m-00007", "old 7\n");
      Map<String, String> fresh = Map.of("part-m-00000", "xx\n", "part-m-00001", "y\n");
      for (Map.Entry<String, String> file : old.entrySet()) {
        write("out/" + file.getKey(), file.getValue());
      }
      write("out/_SUCCESS", "");
      Brittle.STEPS_LEFT.set(step);

      Run run =
          run(
              spec,
              "--threads=1",
              brittle,
              "-Dfs.brittle.impl.disable.cache=true",
              "-Dstays-down=" + staysDown,
              "--overwrite",
              order("xx"),
              order("y"),
              "brittle:@/out");

      Map<String, String> visible = visible(dir.resolve("out"));
      Path result = named(run.err(), "The new result is in");
      if (run.exit() == 0) {
        assertThat(visible).isEqualTo(fresh);
      } else if (dir.resolve("out/_SUCCESS").toFile().exists()) {
        assertThat(visible).as(run.err()).isIn(old, fresh);
      } else {
        assertThat(staysDown).as(run.err()).isTrue();
        Map<String, String> earlier = visible(named(run.err(), "The earlier output is in"));
        visible.forEach(earlier::putIfAbsent);
        assertThat(earlier).as(run.err()).containsAllEntriesOf(old);
        assertThat(contentsBelow(result)).as(run.err()).containsAll(fresh.values());
        ageLeases();
        run(spec, "--overwrite", order("fail"), "@/out").failed("as told");
        assertThat(visible(dir.resolve("out"))).as(run.err()).isIn(old, fresh);
        assertThat(dir.resolve("out/_SUCCESS")).exists();
        outcomes.add("half-moved");
        continue;
      }
      if (result != null) {
        assertThat(contentsBelow(result)).as(run.err()).containsAll(fresh.values());
      }
      outcomes.add(run.exit() == 0 ? "published" : result == null ? "failed" : "kept");
    }
    assertThat(outcomes).contains("published", "failed", "kept");
    assertThat(outcomes.contains("half-moved")).isEqualTo(staysDown);
  }

  /** What the files of a kept result hold, with those that have moved to the output. */
  private List<String> contentsBelow(Path result) throws IOException {
    try (Stream<Path> kept = Files.walk(result);
        Stream<Path> moved = Files.list(dir.resolve("out"))) {
      return Stream.concat(kept, moved)
          .filter(Files::isRegularFile)
          .map(file -> contentOf(file.toFile()))
          .toList();
    }
  }

  private void ageLeases() throws IOException {
    try (Stream<Path> all = Files.walk(dir.resolve("out"))) {
      for (Path mark : all.filter(path -> path.endsWith("publishing")).toList()) {
        Files.setLastModifiedTime(mark, FileTime.fromMillis(0));
      }
    }
  }

  private static Path named(String message, String lead) {
    Matcher path = Pattern.compile(lead + " brittle:(\\S+/(result|earlier))").matcher(message);
    return path.find() ? Path.of(path.group(1)) : null;
  }

  private static Map<String, String> visible(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files
          .filter(Files::isRegularFile)
          .filter(file -> !folder.relativize(file).toString().matches("[._].*"))
          .collect(
              Collectors.toMap(
                  file -> folder.relativize(file).toString(), file -> contentOf(file.toFile())));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void tooManyCountersLeaveTheResult(boolean combined) throws IOException {
    for (int i = 0; i < 130; i++) {
      write("in/" + i, "count\n");
    }
    assertThat(
            run(combined ? spec.combineSmallFiles() : spec, "--overwrite", "@/in", "@/out")
                .succeeded()
                .err())
        .contains("mapreduce.job.counters.max");
    assertThat(output()).isEqualTo("count\n".repeat(130));
  }

  @Test
  void aTaskThatHasTooManyCountersItselfFailsWithoutEndingTheProcess() throws Exception {
    for (int i = 0; i < 130; i++) {
      write("in/" + i, "count\n");
    }
    run(spec.combineSmallFiles().mapperPerFile(false), "--threads=1", "@/in", "@/x")
        .failed("Too many counters");
    // The thread that would, after three failed reports.
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getName().equals("communication thread")) {
        thread.join(10_000);
        assertThat(thread.isAlive()).isFalse();
      }
    }
  }

  @Test
  void multipleOutputsThatIsNeverClosedLosesNothingAndIsCounted() throws IOException {
    spec.configure(
        job -> {
          LazyOutputFormat.setOutputFormatClass(job, TextOutputFormat.class);
          MultipleOutputs.addNamedOutput(
              job, "text", TextOutputFormat.class, Text.class, NullWritable.class);
          MultipleOutputs.addNamedOutput(
              job, "sequence", SequenceFileOutputFormat.class, Text.class, NullWritable.class);
        });
    for (int run = 0; run < 2; run++) {
      assertThat(run(spec, "--overwrite", order("unclosed"), "@/out").succeeded().err())
          .contains("1 read, 4 written", "4 files, 1");
    }
    run(spec, "--overwrite", order("unclosed"), order("fail"), "@/out").failed("as told");

    assertThat(List.of("by/path", "full", "text"))
        .allSatisfy(
            name -> assertThat(dir.resolve("out/" + name + "-m-00000")).hasContent("unclosed\n"));
    assertThat(
            lines(
                job(Keys.class).inputFormat(SequenceFileInputFormat.class),
                Files.copy(dir.resolve("out/sequence-m-00000"), dir.resolve("sequence"))
                    .toString()))
        .containsExactly("unclosed");
  }

  static class Keys extends Mapper<Text, NullWritable, Text, NullWritable> {}

  @Test
  void aJobWithoutASuccessMarkCanBeOverwritten() throws IOException {
    String unmarked = "-Dmapreduce.fileoutputcommitter.marksuccessfuljobs=false";
    run(spec, unmarked, "--overwrite", "@/new", order("x"), "@/out").succeeded();
    assertThat(dir.resolve("out/_SUCCESS")).doesNotExist();
    run(spec, unmarked, "--overwrite", "@/old", "@/out").succeeded();
    assertThat(parts("out")).containsExactly("old\n");
  }

  @Test
  void theManifestCommitterKeepsThePromisesAndListsTruePaths() throws IOException {
    run(spec, MANIFEST, "--overwrite", "@/new", order("fail"), "@/out").failed("as told");
    run(spec, MANIFEST, "--overwrite", "@/new", order("remove all"), "@/out").failed("failed");
    assertThat(output()).isEqualTo("old\n");
    assertThat(dir.resolve("out/_SUCCESS")).exists();

    run(spec, MANIFEST, "--overwrite", "@/new", "@/out").succeeded();
    assertThat(Files.readString(dir.resolve("out/_SUCCESS")))
        .contains(dir + "/out/part-m-00000")
        .doesNotContain("_annoop");
  }

  @ParameterizedTest
  @ValueSource(strings = {MANIFEST_NAME, ""})
  void ofRunsThatEndTogetherOnePublishes(String committer) throws Exception {
    mayLeaveWork = true;
    Together.barrier = new CyclicBarrier(3);
    capture(
        () -> {
          ExecutorService pool = Executors.newFixedThreadPool(3);
          List<Future<Integer>> exits = new ArrayList<>();
          for (String name : List.of("a", "b", "c")) {
            String input = order(name);
            // A run is refused if it finds the folder just made, and no work in it yet.
            while (Together.barrier.getNumberWaiting() < exits.size()
                && exits.stream().noneMatch(Future::isDone)) {
              Thread.sleep(10);
            }
            exits.add(
                pool.submit(
                    () ->
                        driver(job(Together.class))
                            .run(
                                args(
                                    "-Dmapreduce.outputcommitter.factory.class=" + committer,
                                    input,
                                    "@/both"))));
          }
          pool.shutdown();
          List<Integer> codes = List.of(exits.get(0).get(), exits.get(1).get(), exits.get(2).get());
          assertThat(codes).containsExactlyInAnyOrder(0, 1, 1);
          assertThat(parts("both")).containsExactly("abc".charAt(codes.indexOf(0)) + "\n");
          return 0;
        });
  }

  static class Together extends Echo {
    static CyclicBarrier barrier;

    @Override
    protected void cleanup(Context context) throws IOException {
      try {
        barrier.await(1, TimeUnit.MINUTES);
      } catch (Exception e) {
        throw new IOException(e);
      }
    }
  }

  @Test
  void theEndOfTheJobIsAnnouncedAfterPublishing() throws IOException {
    List<String> seen = new CopyOnWriteArrayList<>();
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        request -> {
          seen.add(output());
          request.sendResponseHeaders(200, -1);
          request.close();
        });
    server.start();
    try {
      run(
              spec,
              "-Dmapreduce.job.end-notification.url=http://127.0.0.1:"
                  + server.getAddress().getPort(),
              "--overwrite",
              order("x"),
              "@/out")
          .succeeded();
    } finally {
      server.stop(0);
    }
    assertThat(seen).containsExactly("x\n");
  }

  @Test
  void inputUnderAnotherNameIsNotOverwritten() throws IOException {
    String mount = "-Dfs.viewfs.mounttable.input.link./mounted=" + dir.toUri();
    run(spec, mount, "--overwrite", "viewfs://input/mounted/out", "@/out").refused("input");
    run(spec, OtherFileSystem.OPTION, "--overwrite", "other:@/out", "@/out")
        .refused("which the job reads");
    run(
            new FieldsTest.SideFiles(),
            OtherFileSystem.OPTION,
            "--overwrite",
            "--list",
            "other:@/out/part-m-00000",
            "@/new",
            "@/out")
        .refused("which the job reads");
    assertThat(output()).isEqualTo("old\n");
  }

  @Test
  void anOutputInsideItsInputIsRefusedUnderAMountedView() {
    String mount = "-Dfs.viewfs.mounttable.inside.link./mounted=" + dir.toUri();
    run(spec, mount, "viewfs://inside/mounted", "viewfs://inside/mounted/a/b")
        .refused("is inside the input");
  }

  @Test
  void aNameThatIsTooLongIsRefusedBeforeTheJobRuns() {
    run(spec, "@/new", "@/" + "n".repeat(300)).refused("Cannot write");
  }

  @Test
  void detachNeedsACluster() {
    run(spec, "--detach", "@/new", "@/x").refused("YARN");
  }

  @Test
  void namedOutputsArePublishedBesideAFormatThatWritesNoFiles() throws IOException {
    write("in/a", "a\n");
    write("in/b", "b\n");
    JobSpec named =
        job(Named.class)
            .outputFormat(NullOutputFormat.class)
            .configure(
                job ->
                    MultipleOutputs.addNamedOutput(
                        job, "text", TextOutputFormat.class, Text.class, NullWritable.class));
    run(named, "@/in", "@/named").succeeded();
    assertThat(parts("named/side")).containsExactlyInAnyOrder("a\n", "b\n");
  }

  static class Named extends Echo {
    @Override
    protected void map(Object key, Text line, Context context)
        throws IOException, InterruptedException {
      new MultipleOutputs<>(context).write("text", line, NullWritable.get(), "side/part");
    }
  }

  @Test
  void twoTasksThatWriteOneNameFail() throws IOException {
    write("in/a", "a\n");
    write("in/b", "b\n");
    run(job(SameName.class), "@/in", "@/x").failed("shared.txt", "names of their own");
  }

  static class SameName extends Echo {
    @Override
    protected void map(Object key, Text line, Context context)
        throws IOException, InterruptedException {
      Files.writeString(
          Path.of(FileOutputFormat.getWorkOutputPath(context).toUri()).resolve("shared.txt"),
          line.toString());
    }
  }

  @Test
  void anInterruptInMidCommitWaitsForTheCommit() throws Exception {
    SlowCommit.caller = Thread.currentThread();
    JobDriver driver = driver(job(Echo.class).outputFormat(SlowCommit.class));
    assertThatThrownBy(() -> driver.execute(args("--overwrite", order("new"), "@/out")))
        .hasMessageContaining("interrupted")
        .hasMessageContaining("A new, complete output is in");
    assertThat(Thread.interrupted()).isTrue();
    assertThat(output()).isEqualTo("new\n");
  }

  static class SlowCommit extends TextOutputFormat<Text, NullWritable> {
    static Thread caller;

    @Override
    public synchronized OutputCommitter getOutputCommitter(TaskAttemptContext task)
        throws IOException {
      return new FileOutputCommitter(getOutputPath(task), task) {
        @Override
        public void commitJob(JobContext job) throws IOException {
          caller.interrupt();
          // The kill comes back as an interrupt of this thread.
          while (!Thread.interrupted()) {
            LockSupport.park();
          }
          super.commitJob(job);
        }
      };
    }
  }

  @Test
  void anUnfinishedOutputIsNoInput() throws IOException {
    mayLeaveWork = true;
    write("running/_annoop-1/started", "");
    write("days/1/part-r-00000", "done\n");
    write("days/2/_annoop-1/started", "");
    run(spec, "@/running", "@/x").refused("running");
    run(spec, "@/days", "@/x").refused("days/2 is the output of a job");
    run(spec, "@/days/*", "@/x").refused("days/2 is the output of a job");
    assertThat(lines(spec, "--exclude=2/**", "@/days")).containsExactly("done");
  }

  @Test
  void aDeadAttemptsFileInTheResultIsNotPublished() throws IOException {
    run(
            spec,
            "-Dmapreduce.fileoutputcommitter.algorithm.version=2",
            "--overwrite",
            order("stray"),
            "@/out")
        .failed("other-m-00000", "algorithm.version=1");
    assertThat(output()).isEqualTo("old\n");
  }

  @Test
  void aCommitterThatDiscardsItsFilesIsAbortedAndNoResultIsClaimed() throws IOException {
    Discarding.ABORTED.set(0);
    Run run = run(job(Echo.class).outputFormat(Discarding.class), "--overwrite", "@/new", "@/out");
    run.failed("the store refused");
    assertThat(run.err()).doesNotContain("The new result");
    assertThat(Discarding.ABORTED).hasPositiveValue();
    assertThat(output()).isEqualTo("old\n");
  }

  static class Discarding extends NullOutputFormat<Text, NullWritable> {
    static final AtomicInteger ABORTED = new AtomicInteger();

    @Override
    public OutputCommitter getOutputCommitter(TaskAttemptContext task) {
      return new OutputCommitter() {
        @Override
        public void setupJob(JobContext job) {}

        @Override
        public void setupTask(TaskAttemptContext task) {}

        @Override
        public boolean needsTaskCommit(TaskAttemptContext task) {
          return false;
        }

        @Override
        public void commitTask(TaskAttemptContext task) {}

        @Override
        public void abortTask(TaskAttemptContext task) {}

        @Override
        public void commitJob(JobContext job) throws IOException {
          throw new IOException("the store refused");
        }

        @Override
        public void abortJob(JobContext job, org.apache.hadoop.mapreduce.JobStatus.State state) {
          ABORTED.incrementAndGet();
        }
      };
    }
  }

  @Test
  void aRunsTokensStayOutOfTheCallersConfiguration() throws IOException {
    org.apache.hadoop.mapred.JobConf site = new org.apache.hadoop.mapred.JobConf();
    JobDriver driver =
        driver(
            job(Echo.class)
                .configure(job -> job.getCredentials().addSecretKey(new Text("key"), new byte[1])));
    driver.setConf(site);
    run(driver, "@/new", "@/x").succeeded();
    assertThat(site.getCredentials().numberOfSecretKeys()).isZero();
  }
}
