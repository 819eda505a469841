package dev.annoop.runtime.internal.output;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.files.FileOps;
import dev.annoop.runtime.internal.input.skip.SkipLists;
import dev.annoop.runtime.internal.job.ResolvedJob;
import dev.annoop.runtime.internal.logs.ReadLog;
import dev.annoop.runtime.internal.output.publish.WorkFolder;
import dev.annoop.runtime.internal.output.write.RowOutputFormat;
import dev.annoop.runtime.internal.settings.Destination;
import dev.annoop.runtime.internal.settings.OutputSpec;
import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.Streams;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.sink.Changes;
import dev.annoop.runtime.internal.spi.sink.Checkpoint;
import dev.annoop.runtime.internal.spi.sink.ChosenPartitions;
import dev.annoop.runtime.internal.spi.sink.OutputMode;
import dev.annoop.runtime.internal.spi.sink.Sink;
import dev.annoop.runtime.internal.spi.sink.SinkRows;
import dev.annoop.runtime.internal.spi.sink.TaskWriter;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.security.TokenCache;
import org.jspecify.annotations.Nullable;

/**
 * Brings a job's rows to a {@link Sink}. The job writes its tasks' fragments and its side outputs
 * to a private folder, so that Hadoop's own commit decides which attempts count.
 */
final class SinkOutput implements JobOutput {
  private final Sink sink;
  private final OutputMode mode;
  private final Configuration conf;
  private boolean isCommitting;
  private @Nullable SinkRows rows;
  private @Nullable FolderOutput gathered;
  private ReadLog.@Nullable Addition progress;

  SinkOutput(Sink sink, OutputMode mode, Configuration conf) throws IOException {
    this.sink = sink;
    this.mode = mode;
    this.conf = conf;
    if (mode == OutputMode.CREATE && sink.hasRows()) {
      sink.close();
      throw Refusal.of(
          "Output %s has rows already. Choose another, or add --append or --overwrite.", path());
    }
  }

  @Override
  public Path path() {
    return sink.location();
  }

  @Override
  public @Nullable Path folder() {
    return null;
  }

  @Override
  public @Nullable Path storage() throws IOException {
    return sink.storage();
  }

  @Override
  public String version() throws IOException {
    return sink.version();
  }

  @Override
  public boolean mayHaveAdded() {
    return isCommitting;
  }

  @Override
  public boolean holdsPartitions() throws IOException {
    return sink.hasPartitions();
  }

  @Override
  public boolean wouldReplaceRows() throws IOException {
    return mode == OutputMode.ALL && sink.hasRows();
  }

  @Override
  public Checkpoint checkpoint(boolean mayMend) throws IOException {
    if (mayMend) {
      sink.recover();
    }
    return sink.checkpoint();
  }

  @Override
  public void check(ResolvedJob job, @Nullable ChosenPartitions replaced) throws IOException {
    OutputSpec output = job.mainOutput();
    if (output.rows == null) {
      throw Refusal.of("Output %s holds rows, so the job needs @OutputRows.", path());
    }
    checkSideOutputs(!job.sideOutputs().isEmpty() || job.leadInput().skips());
    rows =
        new SinkRows(
            DataType.ofRow(output.rows.type), output.rows.format, output.partitionBy, output.codec);
    rows.merge = output.merge;
    rows.emptyMayBeNull = job.inputs.stream().anyMatch(input -> input.emptyMayBeNull);
    rows.replaced = replaced;
    if ((rows.merge != null || replaced != null) && !sink.changesRows()) {
      throw Refusal.of(
          "Output %s cannot change its rows, as @MergeBy and --only-changed must.", path());
    }
    sink.check(rows);
  }

  private void checkSideOutputs(boolean any) throws Refusal {
    if (any && !sink.keepsSideOutputs()) {
      throw Refusal.of(
          "Output %s has no place for side outputs, or for the list of skipped input.", path());
    }
  }

  @Override
  public Destination begin(
      Iterator<String> needed, List<Path> carried, ReadLog.@Nullable Addition read, Scratch scratch)
      throws IOException {
    checkSideOutputs(!carried.isEmpty());
    progress = read;
    gathered =
        new FolderOutput(
            scratch.privateFolder("fragments").toString(), OutputMode.CREATE, null, conf);
    Destination folder = gathered.begin(needed, carried, null, scratch);
    sink.recover();
    TaskWriter.Factory writers = sink.begin(requireNonNull(rows));
    Path storage = sink.storage();
    if (storage != null) {
      // A copy of a JobConf shares its credentials.
      TokenCache.obtainTokensForNamenodes(
          new JobConf(conf).getCredentials(), new Path[] {storage}, conf);
    }
    return new Destination(
        folder.workFolder,
        folder.mode,
        folder.createdFolders,
        null,
        writers,
        requireNonNull(rows).replaced);
  }

  @Override
  public Changes commit(@Nullable Counters counters) throws IOException {
    Path folder = requireNonNull(gathered).path();
    FileOps store = new FileOps(folder, conf);
    List<byte[]> fragments = new ArrayList<>();
    List<Path> sideOutputs = new ArrayList<>();
    List<FileStatus> entries =
        new ArrayList<>(
            store.list(
                folder, name -> !FileNames.isChecksum(name) && !name.equals(WorkFolder.SUCCESS)));
    Collections.sort(entries);
    for (FileStatus entry : entries) {
      if (entry.getPath().getName().endsWith(RowOutputFormat.FRAGMENT)) {
        try (InputStream in = store.fs.open(entry.getPath())) {
          fragments.add(Streams.readAll(in, entry.getLen(), entry.getLen()));
        }
      } else if (!WorkFolder.isWork(entry.getPath().getName())) {
        sideOutputs.add(entry.getPath());
      }
    }
    checkSideOutputs(!sideOutputs.isEmpty());
    if (mode == OutputMode.CREATE && sink.hasRows()) {
      throw FatalException.of("Another run has published to %s while this one ran.", path());
    }
    isCommitting = true;
    return sink.commit(
        fragments, change(progress, SkipLists.badFilesIn(folder, store)), sideOutputs);
  }

  @Override
  public void commitAlone(ReadLog.Addition read) throws IOException {
    Changes unused =
        sink.commit(
            Collections.emptyList(), change(read, Collections.emptySet()), Collections.emptyList());
  }

  private Checkpoint.Change change(ReadLog.@Nullable Addition read, Set<String> badFiles) {
    return read == null
        ? Checkpoint.Change.NONE
        : read.change(WorkFolder.newId(), mode == OutputMode.ALL, badFiles);
  }

  /** The private folder goes with the run's other scratch files. */
  @Override
  public String abort(JobContext job, boolean mayBeCommitting) {
    try {
      sink.abort();
      return "";
    } catch (IOException e) {
      return "Cannot clean up " + path() + ": " + e.getMessage();
    }
  }

  @Override
  public void close() throws IOException {
    IOUtils.closeStream(gathered);
    sink.close();
  }
}
