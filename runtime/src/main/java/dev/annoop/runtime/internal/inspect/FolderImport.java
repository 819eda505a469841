package dev.annoop.runtime.internal.inspect;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.compact.ChoreJob;
import dev.annoop.runtime.internal.files.FileOps;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.format.PartitionFolders;
import dev.annoop.runtime.internal.input.list.ListedFile;
import dev.annoop.runtime.internal.logs.ReadLog;
import dev.annoop.runtime.internal.output.publish.FolderLog;
import dev.annoop.runtime.internal.output.publish.WorkFolder;
import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.read.ColumnResolver;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.sink.Changes;
import dev.annoop.runtime.internal.spi.sink.Checkpoint;
import dev.annoop.runtime.internal.spi.sink.Sink;
import dev.annoop.runtime.internal.spi.sink.SinkRows;
import dev.annoop.runtime.internal.spi.sink.TaskWriter;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.table.Chore;
import dev.annoop.runtime.internal.spi.table.ReadOptions;
import dev.annoop.runtime.internal.spi.table.Table;
import dev.annoop.runtime.rows.RowField;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.mapreduce.TaskInputOutputContext;

/** Copies a folder's rows to a sink, and with them the log of what {@code --only-new} has read. */
final class FolderImport {
  private final String location;
  private final ReadOptions options;
  private final Configuration conf;
  private final Path folder;
  private final FolderLog log;

  FolderImport(String location, ReadOptions options, Configuration conf) throws IOException {
    this.location = location;
    this.options = options;
    this.conf = conf;
    folder = UserPaths.qualify(location, conf);
    FileOps store = new FileOps(folder, conf);
    if (!store.exists(folder) || !store.fs.getFileStatus(folder).isDirectory()) {
      throw Refusal.of("%s is no folder.", UserPaths.display(folder));
    }
    log = new FolderLog(store, folder);
  }

  Changes run(List<ListedFile> files, Sink sink, List<RowField> columns, Class<?> jarClass)
      throws IOException {
    checkSettled();
    RowField[] fields = columns.toArray(new RowField[0]);
    DataType row = DataType.ofFields(fields);
    SinkRows rows = new SinkRows(row, RowFormat.PARQUET, partitionsOf(files, row), null);
    rows.importedFrom = UserPaths.identity(folder, conf);
    sink.check(rows);
    try {
      TaskWriter.Factory writers = sink.begin(rows);
      List<Chore> chores = new ArrayList<>();
      for (List<ListedFile> share : Chore.deal(files, file -> file.length + Piece.OPEN_COST)) {
        chores.add(new Copy(share, options, fields, writers));
      }
      Path storage = sink.storage();
      List<byte[]> fragments =
          ChoreJob.resultsOf(
              "import",
              chores,
              null,
              jarClass,
              storage == null ? folder : storage,
              ChoreJob.withTokensFor(folder, conf));
      return sink.commit(
          fragments, (stored, added) -> copyLog(files, stored, added), Collections.emptyList());
    } catch (IOException | RuntimeException e) {
      IOUtils.closeStream(sink::abort);
      throw e;
    }
  }

  private void checkSettled() throws IOException {
    if (!log.isSettled()) {
      throw Refusal.of(
          "A run is writing to %s, or has died there. Let it end, or let the next run mend the"
              + " folder.",
          UserPaths.display(folder));
    }
    log.checkFitsRows();
  }

  /** The columns that the folders below the top give to every file. */
  private static List<String> partitionsOf(List<ListedFile> files, DataType row)
      throws IOException {
    List<String> shared = null;
    for (ListedFile file : files) {
      List<String> own =
          PartitionFolders.columnsIn(file.path.substring(file.relativeStart)).stream()
              .map(name -> ColumnResolver.fieldFor(row, name))
              .filter(field -> field >= 0)
              .distinct()
              .map(field -> row.fields.get(field).javaName())
              .collect(toList());
      shared = shared == null ? own : shared.stream().filter(own::contains).collect(toList());
    }
    return shared == null ? Collections.emptyList() : shared;
  }

  /** Copies some of the files. */
  private static final class Copy implements Chore {
    private static final long serialVersionUID = 1L;

    private final ArrayList<ListedFile> files;
    private final ReadOptions options;
    private final RowField[] fields;
    private final TaskWriter.Factory writers;

    Copy(
        List<ListedFile> files,
        ReadOptions options,
        RowField[] fields,
        TaskWriter.Factory writers) {
      this.files = new ArrayList<>(files);
      this.options = options;
      this.fields = fields;
      this.writers = writers;
    }

    @Override
    public byte[] run(TaskInputOutputContext<?, ?, BytesWritable, BytesWritable> task, Heap heap)
        throws IOException {
      FolderTable source = new FolderTable("", options, task.getConfiguration());
      TaskWriter out = writers.open(DataType.ofFields(fields), heap, task);
      Table.Visitor<Object[]> write =
          row -> {
            out.write(row);
            task.progress();
            return true;
          };
      try {
        for (ListedFile file : files) {
          source.open(file, opened -> opened.read(Arrays.asList(fields), 0, write) == 0);
        }
      } catch (IOException | RuntimeException e) {
        IOUtils.closeStream(out);
        throw e;
      }
      return out.finish();
    }
  }

  /**
   * The log must tell of just the rows that were copied, so the folder is listed again after it.
   */
  private List<String> copyLog(
      List<ListedFile> copied, Checkpoint stored, Checkpoint.NewParts added) throws IOException {
    checkSettled();
    // Another import may be writing the same parts.
    String run = WorkFolder.newId();
    for (String part : log.parts().keySet()) {
      try (InputStream in = log.open(part);
          OutputStream out = added.create(part.replaceFirst("\\w+(?=\\.jsonl$)", run))) {
        IOUtils.copyBytes(in, out, conf, false);
      }
    }
    if (log.parts().isEmpty()) {
      new ReadLog.Addition(entriesOf(copied), 0)
          .change(run, true, Collections.emptySet())
          .apply(stored, added);
    }
    if (!stamps(copied).equals(stamps(new FolderTable(location, options, conf).list(location)))) {
      throw FatalException.of(
          "%s has changed while it was copied. Stop what writes to it, and import it again.",
          UserPaths.display(folder));
    }
    return new ArrayList<>(stored.parts().keySet());
  }

  /** A folder with no log may be a landing folder, from which {@code --only-new} is to go on. */
  private static List<ReadLog.Entry> entriesOf(List<ListedFile> files) {
    return files.stream()
        .flatMap(file -> file.deliveries().stream())
        .map(ListedFile::entry)
        .collect(toList());
  }

  private static Set<String> stamps(List<ListedFile> files) {
    return files.stream()
        .map(file -> file.length + " " + file.time + " " + file.path)
        .collect(toSet());
  }
}
