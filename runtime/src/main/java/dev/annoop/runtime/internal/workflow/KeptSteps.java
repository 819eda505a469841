package dev.annoop.runtime.internal.workflow;

import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.engine.ZoneFolder;
import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.files.FileOps;
import dev.annoop.runtime.internal.files.Stamps;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.output.JobOutput;
import dev.annoop.runtime.internal.plan.JobPlan;
import dev.annoop.runtime.internal.report.RunRecord;
import dev.annoop.runtime.internal.request.Flag;
import dev.annoop.runtime.internal.request.JobStep;
import dev.annoop.runtime.internal.request.Request;
import dev.annoop.runtime.internal.run.StepFolders;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.sink.OutputMode;
import dev.annoop.runtime.internal.spi.source.Piece;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/**
 * The steps that earlier tries of a workflow have finished, in a private folder below {@code
 * --keep-steps}. Each has a file that says what it was made from.
 */
final class KeptSteps {
  private static final Pattern HAS_OWNERS = Pattern.compile("file|hdfs|s?webhdfs|viewfs");

  /** These change nothing in a step's result. */
  private static final List<Flag<?>> NO_EFFECT = Arrays.asList(Flag.THREADS, Flag.OVERWRITE);

  /** Raise this when the bytes of a step's records change, so that older ones are never read. */
  private static final String ENCODING = "1";

  final Path home;
  private final Configuration conf;
  private final FileSystem fs;
  private final int resumeAt;
  private final String settings;
  private final StepHashes fingerprints = new StepHashes();

  /** How many steps of this try have appended to each further output. */
  private final Map<Path, Integer> appends = new HashMap<>();

  KeptSteps(String typed, int resumeAt, String workflow, JobOutput output, Configuration conf)
      throws IOException {
    Path folder = UserPaths.qualify(typed, conf);
    this.conf = conf;
    this.resumeAt = resumeAt;
    settings = StepHashes.ofSettings(conf);
    fs = folder.getFileSystem(conf);
    home =
        new Path(
            folder,
            "_steps-"
                + Stamps.hash(
                        Stream.of(
                            workflow,
                            output.path().toString(),
                            UserGroupInformation.getCurrentUser().getUserName()))
                    .substring(0, 16));
    if (output.folder() != null
        && UserPaths.isWithin(
            UserPaths.identity(home, conf), UserPaths.identity(output.path(), conf))) {
      throw new Refusal("--keep-steps needs a folder outside OUTPUT.");
    }
    if (output.folder() != null
        && ZoneFolder.isInZone(output.path(), conf)
        && !ZoneFolder.isInZone(home, conf)) {
      throw new Refusal(
          "OUTPUT is in an encryption zone, so --keep-steps needs a folder in one too.");
    }
    if (!fs.exists(home)) {
      fs.mkdirs(folder);
      fs.mkdirs(home, FileOps.PRIVATE);
    }
    FileStatus status = fs.getFileStatus(home);
    if (HAS_OWNERS.matcher(fs.getUri().getScheme()).matches()
        && ((status.getPermission().toShort() & 077) != 0
            || !status
                .getOwner()
                .equals(
                    UserPaths.isLocal(home.toString())
                        ? System.getProperty("user.name")
                        : UserGroupInformation.getCurrentUser().getShortUserName()))) {
      throw Refusal.of(
          "%s is not private to you, so what it holds cannot be trusted. Remove it.",
          UserPaths.display(home));
    }
  }

  /** Empty if the file is missing or damaged. */
  private static Properties loadIfWhole(Path file, Configuration conf) {
    try {
      return load(file, conf);
    } catch (IOException | IllegalArgumentException e) {
      return new Properties();
    }
  }

  /** Empty if the file is missing. */
  static Properties load(Path file, Configuration conf) throws IOException {
    Properties note = new Properties();
    FileSystem fs = file.getFileSystem(conf);
    if (fs.exists(file)) {
      try (InputStream in = fs.open(file)) {
        note.load(in);
      }
    }
    return note;
  }

  /** Uses a rename, so that a kill cannot leave half of the file. */
  static void save(Properties note, Path file, Configuration conf) throws IOException {
    FileSystem fs = file.getFileSystem(conf);
    Path temporary = file.suffix(".new");
    try (OutputStream out = fs.create(temporary)) {
      note.store(out, null);
    }
    fs.delete(file, false);
    if (!fs.rename(temporary, file)) {
      throw new IOException("Cannot write " + UserPaths.display(file));
    }
  }

  void clear() throws IOException {
    fs.delete(home, true);
  }

  /** One step of this try, by its place in the workflow. */
  final class KeptStep {
    private final int number;
    private final Path file;
    private final @Nullable Configuration own;
    private final Properties earlier;
    private final Properties now = new Properties();

    /** Null unless the step is about to append to a further output. */
    private @Nullable KeptAppend append;

    /**
     * @param own the configuration that the workflow has given the step's driver, if any
     */
    KeptStep(int number, @Nullable Configuration own) {
      this.own = own;
      this.number = number;
      file = new Path(home, JobStep.label(number));
      earlier = loadIfWhole(file, conf);
    }

    /** Whether this folder is as the step left it in an earlier try. */
    boolean hasWritten(Path output) throws IOException {
      return output.toString().equals(earlier.getProperty("output")) && isAsLeft(output);
    }

    private boolean isAsLeft(Path output) throws IOException {
      return stampOf(output).equals(earlier.getProperty("files"));
    }

    /** Returns false if the step must run, and otherwise ends its record. */
    boolean reuse(JobPlan plan, Request request, RunRecord record) throws IOException {
      now.setProperty("code", fingerprints.ofCode(plan));
      now.setProperty("basis", Stamps.hash(basisOf(plan, request)));
      if (request.get(Flag.OVERWRITE).equals(Optional.of(OutputMode.APPEND))) {
        return wasAppended(plan) && recall(record);
      }
      try {
        if (!hasSameBasis(plan) || !hasSameCode()) {
          return false;
        }
        Path output = Piece.asPath(earlier.getProperty("output"));
        return isAsLeft(output)
            && (!request.step.isIntermediate() || areReadable(filesOf(output)))
            && recall(record);
      } catch (IOException | RuntimeException e) {
        return false;
      }
    }

    /** Other runs may add to the table or compact it, so its files need not be as they were. */
    private boolean wasAppended(JobPlan plan) throws IOException {
      Path table = plan.output.path();
      // By the table and not by the step's number, which a loop or new code may change.
      String name =
          "append-"
              + Stamps.hash(Stream.of(table.toString())).substring(0, 16)
              + "-"
              + appends.merge(table, 1, Integer::sum);
      KeptAppend note = new KeptAppend(new Path(home, name), plan.output, conf);
      boolean finished = table.toString().equals(earlier.getProperty("output"));
      if (!note.mayHaveAdded(finished, !plan.engine.isLocal())) {
        // From here on, the record of an earlier result says nothing of the table.
        fs.delete(file, false);
        note.begin();
        append = note;
        return false;
      }
      if (!finished) {
        throw note.refusal("has begun this step's append, and may have finished it", "");
      }
      if (!hasSameBasis(plan)) {
        throw note.refusal("has run this step on other input or with other options", "");
      }
      if (!hasSameCode()) {
        throw note.refusal(
            "has run this step with other code",
            "To keep them as they are, add --resume-at " + (number + 1) + ". ");
      }
      return true;
    }

    private boolean hasSameBasis(JobPlan plan) {
      return Objects.equals(now.get("basis"), earlier.get("basis"))
          && plan.scans().allMatch(scan -> scan.stamps().isPresent());
    }

    private boolean hasSameCode() {
      return number < resumeAt || Objects.equals(now.get("code"), earlier.get("code"));
    }

    private boolean recall(RunRecord record) throws IOException {
      Counters counters = new Counters();
      counters.readFields(
          new DataInputStream(
              new ByteArrayInputStream(
                  Base64.getDecoder().decode(earlier.getProperty("counters")))));
      record
          .job()
          .notRun(
              counters,
              Long.parseLong(earlier.getProperty("read")),
              Long.parseLong(earlier.getProperty("written")));
      record.end(RunRecord.Status.REUSED, Piece.asPath(earlier.getProperty("output")));
      return true;
    }

    /**
     * All but the code that the result depends on. An earlier step's folder has a new name each
     * time that it runs.
     */
    private Stream<String> basisOf(JobPlan plan, Request request) throws IOException {
      List<String> basis =
          new ArrayList<>(
              Arrays.asList(
                  ENCODING,
                  plan.driver.getName(),
                  request.step.isIntermediate() ? "" : plan.output.path().toString()));
      request
          .values()
          .forEach(
              (option, value) -> {
                if (NO_EFFECT.stream().noneMatch(flag -> flag.key().equals(option))) {
                  basis.add(
                      option
                          + "="
                          + value
                          + (value instanceof Pattern ? ((Pattern) value).flags() : ""));
                }
              });
      basis.add(settings);
      basis.add("reducers=" + request.step.reducers);
      for (Class<?> type :
          Arrays.asList(plan.spec.mainOutput().key, plan.spec.mainOutput().value)) {
        basis.add(type.getName() + DataType.of(type).map(DataType::layout).orElse(""));
      }
      for (Path read : plan.shipment.filesRead) {
        if (!StepHashes.isJar(read)) {
          basis.addAll(Stamps.ofAll(read, conf));
        }
      }
      basis.add(own == null ? "" : StepHashes.ofSettings(own));
      return Stream.concat(
          basis.stream(), plan.scans().flatMap(scan -> scan.stamps().orElseGet(Stream::empty)));
    }

    private List<FileStatus> filesOf(Path output) throws IOException {
      FileOps store = new FileOps(output, conf);
      return Stream.of(
              store.tree(output, name -> name.startsWith(FileNames.WORK_PREFIX)),
              store.tree(StepFolders.asideOf(output), name -> false))
          .flatMap(tree -> tree.values().stream())
          .filter(entry -> !entry.isDirectory())
          .collect(toList());
    }

    private String stampOf(Path output) throws IOException {
      Optional<String> version = JobOutput.versionOfSink(output.toString(), conf);
      return version.isPresent()
          ? version.get()
          : Stamps.hash(filesOf(output).stream().map(Stamps::of));
    }

    private boolean areReadable(List<FileStatus> files) throws IOException {
      for (FileStatus entry : files) {
        try (InputStream in = fs.open(entry.getPath())) {
          if (entry.getLen() > 0 && in.read() < 0) {
            return false;
          }
        }
      }
      return true;
    }

    /** Records the step as finished. One without counters is not kept, since reuse returns them. */
    void keep(RunRecord result) throws IOException {
      if (result.hasCounters()) {
        now.setProperty("output", result.output().toString());
        now.setProperty("files", stampOf(result.output()));
        now.setProperty(
            "counters",
            Base64.getEncoder().encodeToString(WritableUtils.toByteArray(result.counters())));
        now.setProperty("read", Long.toString(result.recordsRead()));
        now.setProperty("written", Long.toString(result.mainRecords()));
        save(now, file, conf);
      }
    }

    /** Called when the step's job has not succeeded. */
    void failed() throws IOException {
      if (append != null) {
        append.failed();
      }
    }
  }
}
