package dev.annoop.runtime.internal.iceberg.merge;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.iceberg.catalog.NamedTable;
import dev.annoop.runtime.internal.iceberg.read.Deletes;
import dev.annoop.runtime.internal.iceberg.read.FilePlanner;
import dev.annoop.runtime.internal.iceberg.read.WholeFile;
import dev.annoop.runtime.internal.iceberg.schema.Columns;
import dev.annoop.runtime.internal.iceberg.write.Layout;
import dev.annoop.runtime.internal.iceberg.write.RollingFile;
import dev.annoop.runtime.internal.iceberg.write.RunFolder;
import dev.annoop.runtime.internal.iceberg.write.WrittenFile;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import dev.annoop.runtime.internal.spi.table.Chore;
import dev.annoop.runtime.internal.spi.table.Services;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.Tasks;
import org.apache.iceberg.util.ThreadPools;
import org.roaringbitmap.longlong.LongIterator;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * Writes the places of the rows that a merge replaces. Each data file gets one delete file, which
 * takes in its earlier ones, so that a reader never opens more than that. In version 3 it is a
 * deletion vector.
 */
final class PositionDeletes {
  private static final Schema COLUMNS = new Schema(Deletes.POSITIONS.fields());

  final List<DeleteFile> added = Collections.synchronizedList(new ArrayList<>());
  final List<DeleteFile> removed = new ArrayList<>();

  private final NamedTable named;
  private final BaseTable table;
  private final RunFolder folder;

  PositionDeletes(NamedTable named, RunFolder folder) throws IOException {
    this.named = named;
    this.table = named.existing();
    this.folder = folder;
  }

  void write(Map<FileScanTask, Roaring64NavigableMap> places) throws IOException {
    places
        .keySet()
        .forEach(
            file ->
                file.deletes().stream()
                    .filter(ContentFileUtil::isFileScoped)
                    .forEach(removed::add));
    Tasks.foreach(
            Chore.deal(
                List.copyOf(places.keySet()),
                file -> requireNonNull(places.get(file)).getLongCardinality() + Piece.OPEN_COST))
        .executeWith(ThreadPools.getWorkerPool())
        .stopOnFailure()
        .run(share -> write(share, places), IOException.class);
  }

  private void write(List<FileScanTask> files, Map<FileScanTask, Roaring64NavigableMap> places)
      throws IOException {
    Heap heap = Heap.ofThisProcess().sharedBy(Runtime.getRuntime().availableProcessors());
    FilePlanner planner = new FilePlanner(named, table.schema(), 0);
    List<WholeFile> pieces = planner.wholeFiles(files);
    DataType row = Columns.rowOf(COLUMNS.asStruct());
    Layout layout =
        new Layout(
            row,
            COLUMNS,
            PartitionSpec.unpartitioned(),
            Layout.withTarget(table.properties(), Long.MAX_VALUE),
            MetricsConfig.forPositionDelete(),
            folder);
    try (PieceBytes bytes = Services.get().bytes(List.of(), named.conf)) {
      Deletes earlier = new Deletes(planner.files, bytes, heap, named.conf);
      for (int i = 0; i < files.size(); i++) {
        Roaring64NavigableMap all = earlier.in(pieces.get(i).piece());
        all.or(places.get(files.get(i)));
        added.add(
            table.operations().current().formatVersion() < 3
                ? positions(files.get(i), all, layout, row, heap)
                : vector(files.get(i), all, layout));
      }
    }
  }

  private DeleteFile positions(
      FileScanTask file, Roaring64NavigableMap places, Layout layout, DataType row, Heap heap)
      throws IOException {
    List<WrittenFile> written = new ArrayList<>();
    try (RollingFile out = new RollingFile(layout, row, List.of(), heap, named.conf, written)) {
      Object[] values = {file.file().location(), 0L};
      for (LongIterator place = places.getLongIterator(); place.hasNext(); ) {
        values[1] = place.next();
        out.write(values);
      }
    }
    WrittenFile only = written.get(0);
    return FileMetadata.deleteFileBuilder(file.spec())
        .ofPositionDeletes()
        .withPath(only.location())
        .withFormat("parquet")
        .withPartition(file.partition())
        .withFileSizeInBytes(only.length())
        .withMetrics(only.metrics())
        .withSplitOffsets(only.offsets())
        .withReferencedDataFile(file.file().location())
        .build();
  }

  @SuppressWarnings("deprecation") // The other constructor chooses the file's place itself.
  private DeleteFile vector(FileScanTask file, Roaring64NavigableMap places, Layout layout)
      throws IOException {
    BaseDVFileWriter out =
        new BaseDVFileWriter(
            () -> table.io().newOutputFile(layout.newFile(".puffin")), earlier -> null);
    try (out) {
      places.forEach(
          place -> out.delete(file.file().location(), place, file.spec(), file.partition()));
    }
    return out.result().deleteFiles().get(0);
  }
}
