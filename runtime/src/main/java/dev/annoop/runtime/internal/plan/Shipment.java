package dev.annoop.runtime.internal.plan;

import dev.annoop.runtime.internal.engine.Engine;
import dev.annoop.runtime.internal.engine.Traces;
import dev.annoop.runtime.internal.files.LocalDisk;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.input.list.Listing;
import dev.annoop.runtime.internal.request.Flag;
import dev.annoop.runtime.internal.request.Request;
import dev.annoop.runtime.internal.request.StepRecords;
import dev.annoop.runtime.internal.settings.OptionSpec;
import dev.annoop.runtime.internal.settings.OptionSpec.SideKind;
import dev.annoop.runtime.internal.settings.RecordType;
import dev.annoop.runtime.internal.sidefile.SideFiles;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.source.Planning;
import dev.annoop.runtime.internal.spi.source.Query;
import dev.annoop.runtime.internal.spi.source.Scan;
import dev.annoop.runtime.internal.spi.source.Source;
import dev.annoop.runtime.internal.spi.table.Connector;
import dev.annoop.runtime.internal.spi.table.Connectors;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.TaskType;
import org.jspecify.annotations.Nullable;

/** The values of a job's own options: checked on the client, and on their way to tasks. */
public final class Shipment {
  private static final Pattern ZIP = Pattern.compile("(?i).*\\.(zip|jar)");
  private static final Pattern TAR = Pattern.compile("(?i).*\\.(tar|tgz|tar\\.gz)");
  private static final int LONGEST_NAME = 100;

  /** By option: a parameter's value, or where tasks find a side file. */
  final Map<String, Object> values = new HashMap<>();

  /** The side files, and those that Hadoop's own options name. */
  public final List<Path> filesRead = new ArrayList<>();

  /** What the connectors have found for the side files that are no files. */
  public final List<Scan> tablesRead = new ArrayList<>();

  final SideFiles loaded = new SideFiles();

  private final List<OptionSpec> sideFiles = new ArrayList<>();
  private final Engine engine;
  private final boolean bareFiles;
  private final Connectors connectors;
  private final JobContext job;
  private final Configuration conf;

  /** The job's, which a side file has unless it states its own. */
  private String charset = "";

  Shipment(Engine engine, JobContext job, Request request) {
    this.bareFiles = request.isOn(Flag.BARE_FILES);
    this.connectors = request.step.connectors;
    this.job = job;
    this.engine = engine;
    this.conf = job.getConfiguration();
  }

  private SideFiles.Context context() {
    // Which tasks need a file is not known here; the smaller kind checks again when it loads.
    Heap task =
        Collections.max(
            Arrays.asList(engine.heap(TaskType.MAP), engine.heap(TaskType.REDUCE)),
            Comparator.comparingLong(heap -> heap.bytes));
    Heap client = Heap.ofThisProcess();
    return new SideFiles.Context(conf, charset, task.bytes < client.bytes ? task : client);
  }

  void add(OptionSpec option, @Nullable Object given, String jobsCharset)
      throws IOException, InterruptedException {
    charset = jobsCharset;
    if (given == null && option.defaultPath.isEmpty()) {
      if (option.required) {
        throw new Refusal("Missing required option " + option.flag() + ".");
      }
    } else if (given instanceof StepRecords) {
      values.put(option.name, shipRecords(option, (StepRecords) given));
      sideFiles.add(option);
    } else if (option.sideFile == null) {
      values.put(option.name, given);
    } else {
      String location = given == null ? option.defaultPath : (String) given;
      Optional<Connector> connector = connectors.of(location, conf);
      if (connector.isPresent()) {
        values.put(option.name, shipTable(option, location, connector.get()));
        sideFiles.add(option);
        return;
      }
      Path source = UserPaths.qualifyLocally(location, conf);
      try {
        FileSystem fs = source.getFileSystem(conf);
        if (fs.exists(source)) {
          values.put(option.name, ship(option, option.sideFile, source, fs));
          filesRead.add(source);
          sideFiles.add(option);
        } else if (given != null || option.required) {
          throw new FileNotFoundException("it does not exist.");
        }
      } catch (IOException e) {
        throw new Refusal(
            "Cannot use " + option.flag() + " " + UserPaths.display(source) + ": " + e.getMessage(),
            e);
      }
    }
  }

  /** Whether the client holds the content of every side file. */
  boolean isAllLoaded() {
    return sideFiles.stream().allMatch(loaded::has);
  }

  /** Finds any fault that a task would. */
  private String ship(OptionSpec option, SideKind kind, Path source, FileSystem fs)
      throws IOException {
    if (fs.getFileStatus(source).isDirectory()) {
      if (!kind.isText()) {
        throw new IOException(
            "it is a folder, not a file. Only text and collections can be read from parts.");
      }
      return shipParts(option, source, fs);
    }
    if (option.rows != null && source.getParent().getName().indexOf('=') > 0) {
      return shipParts(option, source, fs);
    }
    String name = safeName(source);
    if (kind.isArchive() && !ZIP.matcher(name).matches() && !TAR.matcher(name).matches()) {
      throw new IOException("an archive's name ends in .zip, .jar, .tar, .tar.gz or .tgz.");
    }
    File folder = Files.createTempDirectory(engine.workspace.local().toPath(), "side-").toFile();
    File unpacked = kind.isArchive() ? new File(folder, "unpacked") : null;
    boolean inPlace = engine.canFetch(source);
    if (inPlace && !kind.isLoaded()) {
      return engine.ship(source, unpacked);
    }
    File copy = new File(folder, kind.isArchive() ? name.toLowerCase(Locale.ROOT) : name);
    copy(source, fs, copy);
    if (unpacked != null) {
      unpack(copy, unpacked);
    } else if (kind.isLoaded() && !(kind.isText() && engine.codecs().isBeyondClient(name))) {
      loaded.get(option, copy, context());
    }
    return engine.ship(inPlace ? source : UserPaths.fromFile(copy), unpacked);
  }

  private String shipRecords(OptionSpec option, StepRecords records) throws IOException {
    RecordType values = records.types().value;
    if (option.rows == null || values.type != option.rows.type || !values.plain) {
      throw Refusal.of("%s cannot take records of %s.", option.flag(), values.type.getName());
    }
    Map<String, String> files = Listing.filesOf(records.folder(), true, conf);
    files.replaceAll((file, place) -> SideFiles.OF_A_STEP);
    files.keySet().forEach(file -> filesRead.add(new Path(file)));
    return shipParts(option, files, records.folder().getFileSystem(conf));
  }

  private String shipTable(OptionSpec option, String location, Connector connector)
      throws IOException, InterruptedException {
    try {
      if (option.rows == null) {
        throw new IOException("it holds rows, so the field must be a List or a Map of a @Row.");
      }
      Source source = connector.source(new Query(option.rows, Collections.emptyList()), conf);
      Scan scan =
          source.plan(
              new Planning(
                  job, Collections.singletonList(location), Long.MAX_VALUE, engine, null, null));
      tablesRead.add(scan);
      Path copy =
          UserPaths.fromFile(new File(engine.workspace.local(), "table-" + tablesRead.size()));
      SideTable.copy(source, scan, DataType.ofRow(option.rows.type), context().heap, copy, conf);
      return shipParts(
          option,
          Collections.singletonMap(copy.toString(), SideFiles.OF_A_STEP),
          copy.getFileSystem(conf));
    } catch (IOException e) {
      throw new Refusal(
          "Cannot use " + option.flag() + " " + location + ": " + Traces.condense(e), e);
    }
  }

  /** The files that a job would read from the folder, as an archive that keeps their order. */
  private String shipParts(OptionSpec option, Path source, FileSystem fs) throws IOException {
    Map<String, String> files = Listing.filesOf(source, bareFiles, conf);
    if (files.isEmpty()) {
      throw new IOException("it is a folder that holds no files.");
    }
    files.keySet().forEach(file -> filesRead.add(new Path(file)));
    return shipParts(option, files, fs);
  }

  /**
   * @param files each file's path in its table, by its full path
   */
  private String shipParts(OptionSpec option, Map<String, String> files, FileSystem fs)
      throws IOException {
    File home = Files.createTempDirectory(engine.workspace.local().toPath(), "side-").toFile();
    File parts = Files.createDirectory(new File(home, "parts").toPath()).toFile();
    File archive = new File(home, "parts.zip");
    try (ZipOutputStream zip =
        new ZipOutputStream(new BufferedOutputStream(new FileOutputStream(archive)))) {
      zip.setLevel(0);
      Properties index = new Properties();
      for (Map.Entry<String, String> listed : files.entrySet()) {
        Path file = new Path(listed.getKey());
        String name = String.format(Locale.ROOT, "%09d-", index.size()) + safeName(file);
        index.setProperty(name, listed.getValue());
        File copy = new File(parts, name);
        copy(file, fs, copy);
        zip.putNextEntry(new ZipEntry(name));
        Files.copy(copy.toPath(), zip);
      }
      if (option.rows != null) {
        try (OutputStream out = new FileOutputStream(new File(parts, SideFiles.INDEX))) {
          index.store(out, null);
        }
        zip.putNextEntry(new ZipEntry(SideFiles.INDEX));
        index.store(zip, null);
      }
    }
    loaded.get(option, parts, context());
    return engine.ship(UserPaths.fromFile(archive), parts);
  }

  private static String safeName(Path file) {
    String name = file.getName().replaceAll("[^A-Za-z0-9._-]", "_");
    return name.substring(Math.max(0, name.length() - LONGEST_NAME));
  }

  private void copy(Path source, FileSystem fs, File copy) throws IOException {
    File local = UserPaths.isLocal(source.toString()) ? UserPaths.toFile(source.toString()) : null;
    try (InputStream in = local != null ? LocalDisk.read(local, conf) : fs.open(source)) {
      Files.copy(in, copy.toPath());
    } catch (ChecksumException e) {
      throw new IOException(
          e.getMessage() + (local == null ? "" : LocalDisk.checksumAdvice(local)), e);
    }
    if (local != null
        ? local.canExecute()
        : fs.getFileStatus(source).getPermission().getUserAction().implies(FsAction.EXECUTE)) {
      copy.setExecutable(true);
    }
  }

  private static void unpack(File archive, File folder) throws IOException {
    Files.createDirectory(folder.toPath());
    if (ZIP.matcher(archive.getName()).matches()) {
      FileUtil.unZip(archive, folder);
    } else {
      FileUtil.unTar(archive, folder);
    }
  }
}
