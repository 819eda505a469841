package dev.annoop.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.annoop.internal.PartitionTerm;
import dev.annoop.runtime.JobException;
import dev.annoop.runtime.JobResult;
import dev.annoop.runtime.driver.JobDriver;
import dev.annoop.runtime.internal.files.Workspace;
import dev.annoop.runtime.internal.input.skip.SkipLists;
import dev.annoop.runtime.internal.job.JobDefinition;
import dev.annoop.runtime.internal.report.RunRecord;
import dev.annoop.runtime.internal.settings.OutputSpec;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.internal.spi.table.Connectors;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapreduce.MRConfig;

/**
 * Runs the real job on Hadoop's local runner, in a temporary folder that it removes.
 *
 * <pre>{@code
 * JobTester.Run run = JobTester.of(new WordCountDriver()).file("a.txt", "to be\nor not").run();
 * assertEquals(List.of("be----1", "not----1", "or----1", "to----1"), run.lines());
 * }</pre>
 */
public final class JobTester {
  private static final String INPUT = "in";

  private final JobDriver driver;

  /** The content of each file, by its path in the temporary folder. */
  private final Map<Path, byte[]> files = new LinkedHashMap<>();

  private final Map<String, Path> sideFiles = new LinkedHashMap<>();
  private final List<String> options = new ArrayList<>();

  /** The folder of the input that files are added to. */
  private String input = INPUT;

  private JobTester(JobDriver driver) {
    this.driver = driver;
  }

  /** Starts a test of this driver, with whatever its {@code with} methods have set. */
  public static JobTester of(JobDriver driver) {
    return new JobTester(driver);
  }

  /**
   * For a job with several inputs, chooses the one, such as {@code users}, that gets the files that
   * follow.
   */
  public JobTester input(String option) {
    input = INPUT + "/" + option.replaceFirst("^--", "");
    JobDefinition.Input unused = current();
    return this;
  }

  private static String folderOf(JobDefinition.Input input) {
    return input.spec.name.isEmpty() ? INPUT : INPUT + "/" + input.spec.name;
  }

  private JobDefinition.Input current() {
    List<JobDefinition.Input> inputs = driver.definition().inputs;
    return inputs.stream()
        .filter(each -> folderOf(each).equals(input))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    inputs.get(0).spec.name.isEmpty()
                        ? "The job has one input, which has no name."
                        : "Choose an input first, among "
                            + inputs.stream().map(each -> each.spec.name).collect(toList())
                            + "."));
  }

  /** Adds an input file of UTF-8 text. The name may hold folders, as in {@code monday/a.log}. */
  public JobTester file(String name, String text) {
    return file(name, text.getBytes(UTF_8));
  }

  /** Adds an input file. */
  public JobTester file(String name, byte[] content) {
    files.put(below(folderOf(current()), name), content.clone());
    return this;
  }

  /**
   * Adds an input file of rows, in the format of the job's {@code @InputRows}. For a workflow, the
   * name's suffix gives the format.
   */
  public JobTester rows(String name, List<?> rows) {
    if (rows.isEmpty()) {
      return file(name, new byte[0]);
    }
    RowSpec spec =
        driver.definition().workflow == null
            ? requireNonNull(current().rows, "The job has no @InputRows.")
            : RowFiles.bySuffix(name, rows.get(0).getClass());
    try {
      return file(name, RowFiles.write(spec, rows, name, current().spec.charset));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Gives a {@code @CacheFile} option, such as {@code stop-words}, a file of UTF-8 text. */
  public JobTester sideFile(String option, String text) {
    return sideFile(option, "side.txt", text.getBytes(UTF_8));
  }

  /**
   * Gives a {@code @CacheFile} option a file, whose name says if it is compressed or an archive.
   */
  public JobTester sideFile(String option, String name, byte[] content) {
    String bare = option.replaceFirst("^--", "");
    Path path = below("side-" + files.size(), name);
    files.put(path, content.clone());
    sideFiles.put("--" + bare, path);
    return this;
  }

  /** Adds options as the command line takes them. */
  public JobTester options(String... arguments) {
    Collections.addAll(options, arguments);
    return this;
  }

  private static Path below(String folder, String name) {
    Path path = Paths.get(folder).resolve(name).normalize();
    if (!path.startsWith(folder) || path.equals(Paths.get(folder))) {
      throw new IllegalArgumentException("'" + name + "' is not a relative name of a file.");
    }
    return path;
  }

  /**
   * Runs the job. A tester can run any number of times.
   *
   * @throws JobException if the job is refused or fails
   */
  public Run run() {
    try (Workspace workspace = new Workspace()) {
      Path home = workspace.local().toPath().toRealPath();

      for (Map.Entry<Path, byte[]> file : files.entrySet()) {
        Files.createDirectories(home.resolve(file.getKey()).getParent());
        Files.write(home.resolve(file.getKey()), file.getValue());
      }
      // The job runs locally, whatever cluster the site's files name.
      List<String> arguments =
          new ArrayList<>(
              Arrays.asList(
                  "-D" + MRConfig.FRAMEWORK_NAME + "=local",
                  "-D" + FileSystem.FS_DEFAULT_NAME_KEY + "=file:///"));
      arguments.addAll(options);
      sideFiles.forEach((option, path) -> arguments.add(option + "=" + home.resolve(path)));
      for (JobDefinition.Input each : driver.definition().inputs) {
        Path folder = Files.createDirectories(home.resolve(folderOf(each)));
        arguments.add((each.spec.name.isEmpty() ? "" : each.spec.flag() + "=") + folder);
      }
      arguments.add((needsTable() ? Connectors.ICEBERG + ":" : "") + home.resolve("out"));
      return new Run(
          driver.execute(arguments.toArray(new String[0])),
          home.resolve("out"),
          "file:" + home.resolve(INPUT) + "/");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private boolean needsTable() {
    OutputSpec.Builder output = driver.definition().output;
    return output.merge != null
        || !output.partitionBy.stream().map(PartitionTerm::of).allMatch(PartitionTerm::isIdentity);
  }

  /** What a job wrote, held in memory. */
  public static final class Run {
    private final JobResult result;
    private final String inputFolder;
    private final OutputFiles files;

    private Run(JobResult result, Path output, String inputFolder) throws IOException {
      this.result = result;
      this.inputFolder = inputFolder;
      this.files = new OutputFiles(output);
    }

    /** The lines of all part files, in the order of their names. */
    public List<String> lines() {
      return files.lines(files.parts());
    }

    /**
     * The lines of a side output, such as {@code rejects}. Those of skipped input are in {@code
     * skipped}.
     */
    public List<String> sideLines(String name) {
      return files.lines(sideFiles(name));
    }

    /** The rows of a side output that has a format. */
    public <R> List<R> sideRows(String name, Class<R> type) {
      return files.rows(sideFiles(name), file -> RowFiles.bySuffix(file, type), type);
    }

    private Stream<String> sideFiles(String name) {
      Set<String> folders = new TreeSet<>(((RunRecord) result).sideFolders());
      folders.add(SkipLists.FOLDER);
      if (!folders.contains("_" + name) && !files.ofSideOutput(name).findAny().isPresent()) {
        throw new NoSuchElementException(
            "The job has no side output _" + name + ", but " + folders + ".");
      }
      return files.ofSideOutput(name);
    }

    /** The rows of all part files, read back from the format of the job's {@code @OutputRows}. */
    public <R> List<R> rows(Class<R> type) {
      RowSpec written =
          requireNonNull(
              ((RunRecord) result).mainOutput().rows, "The job has no @OutputRows. Use lines().");
      RowSpec spec = written.withType(type);
      return files.rows(files.parts(), name -> spec, type);
    }

    /** The text of each part file, decompressed, in the order of their names. */
    public List<String> parts() {
      return files.parts().map(files::text).collect(toList());
    }

    /** The paths of all files below the output folder, but for {@code _SUCCESS} and checksums. */
    public List<String> files() {
      return files.names();
    }

    /** One of the {@link #files} as UTF-8 text, decompressed if its suffix says so. */
    public String text(String name) {
      return files.text(name);
    }

    /** One of the {@link #files} as it is stored. */
    public byte[] bytes(String name) {
      return files.bytes(name);
    }

    /**
     * The full path under which the job knew an input file. Among several inputs, the name starts
     * as in {@code users/}.
     */
    public String inputPath(String name) {
      return inputFolder + name;
    }

    /** A counter's total; 0 if no task used it. */
    public long counter(Enum<?> name) {
      return result.counter(name);
    }

    /** A counter's total; 0 if no task used it. */
    public long counter(String group, String name) {
      return result.counter(group, name);
    }

    /** The run's figures. The output folder that it names is gone. */
    public JobResult result() {
      return result;
    }
  }
}
