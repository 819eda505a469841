package dev.annoop.runtime.internal.iceberg.read;

import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.iceberg.catalog.NamedTable;
import dev.annoop.runtime.internal.iceberg.schema.Columns;
import dev.annoop.runtime.internal.iceberg.schema.Filters;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.source.Host;
import dev.annoop.runtime.internal.spi.source.PartitionKeys;
import dev.annoop.runtime.internal.spi.source.PartitionStamps;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.Planning;
import dev.annoop.runtime.internal.spi.source.Query;
import dev.annoop.runtime.internal.spi.source.Scan;
import dev.annoop.runtime.internal.spi.source.Splitting;
import dev.annoop.runtime.internal.spi.table.Services;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.security.TokenCache;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/** The files of an input's tables that may hold wanted rows, cut into pieces. */
final class TableScan implements Scan {

  /**
   * The block size of the local disk. Asking where a smaller file lies costs more than it saves.
   */
  private static final long LEAST_BLOCK = 32 * Sizes.MB;

  private final Query query;
  private final Planning planning;
  private final Configuration conf;
  private final List<Piece> pieces = new ArrayList<>();
  private final List<TableStamps> tables = new ArrayList<>();
  private final List<String> stamps = new ArrayList<>();
  private final List<String> snapshots = new ArrayList<>();
  private final Map<String, Host> hosts = new HashMap<>();

  TableScan(Query query, Planning planning) {
    this.query = query;
    this.planning = planning;
    this.conf = planning.job.getConfiguration();
  }

  /** Adds one table's pieces, and returns what tasks must know of it. */
  TableFiles add(NamedTable named, int place) throws IOException {
    BaseTable table = named.existing();
    FilePlanner planner = new FilePlanner(named, table.schema(), place);
    DataType row = query.row(conf);
    Columns.checkNotRenamed(row, table.schema().asStruct(), table.schemas().values());
    Expression filter = Filters.of(query.filter(row), row, planner.files.bind(row));
    List<Piece> files = new ArrayList<>();
    Optional<List<DataFile>> appended =
        planning.progress == null
            ? Optional.empty()
            : new NewRows(named, planning.progress).files(filter, query.conditions);
    if (appended.isPresent()) {
      for (DataFile file : appended.get()) {
        files.add(planner.pieceOf(file, List.of()));
      }
    } else {
      try (CloseableIterable<FileScanTask> tasks = LiveFiles.of(table, filter, List.of())) {
        for (FileScanTask task : tasks) {
          files.add(planner.pieceOf(task.file(), task.deletes()));
        }
      }
    }
    files.sort(planner.order());
    tables.add(new TableStamps(named, planner, files));
    long size =
        planning.capacity.isLocal()
            ? LEAST_BLOCK
            : PropertyUtil.propertyAsLong(
                table.properties(), TableProperties.SPLIT_SIZE, TableProperties.SPLIT_SIZE_DEFAULT);
    for (Piece file : files) {
      cut(file, Math.min(size, planning.maxSplitBytes));
    }
    Snapshot snapshot = table.currentSnapshot();
    snapshots.add(snapshot == null ? "none" : Long.toString(snapshot.snapshotId()));
    stamps.add(
        table.location()
            + " "
            + snapshots.get(place)
            + " "
            + table.schema().schemaId()
            + " "
            + table.properties().get(TableProperties.DEFAULT_NAME_MAPPING));
    return planner.files;
  }

  private void cut(Piece file, long size) throws IOException {
    FileTask task = FileTask.of(file);
    // A chunk of an Avro file does not know the positions of its rows.
    Splitting splitting =
        task.format == RowFormat.AVRO && task.hasDeletes() ? Splitting.NONE : Splitting.BY_ROWS;
    if (task.format == RowFormat.AVRO && splitting.canSplit) {
      splitting = Services.get().format(task.format, conf).reading().splitting();
    }
    planning.capacity.checkMapTasks(
        splitting.canSplit ? file.length / size : 0, "Use larger splits.");
    Path path = new Path(file.path);
    BlockLocation[] blocks =
        planning.capacity.isLocal() || file.length < LEAST_BLOCK
            ? new BlockLocation[0]
            : path.getFileSystem(conf).getFileBlockLocations(path, 0, file.length);
    for (long start = 0, length; start < file.length; start += length) {
      length =
          splitting.canSplit && file.length - start > size * Splitting.SLOP
              ? size
              : file.length - start;
      pieces.add(
          Piece.chunk(file.path, start, length, file.length)
              .withLayout(splitting, hostsAt(start + length / 2, blocks))
              .withPayload(task));
    }
  }

  private List<Host> hostsAt(long offset, BlockLocation[] blocks) throws IOException {
    for (BlockLocation block : blocks) {
      if (offset < block.getOffset() + block.getLength()) {
        return Stream.of(block.getHosts())
            .map(name -> hosts.computeIfAbsent(name, any -> new Host(name, Host.NO_RACK)))
            .toList();
      }
    }
    return List.of();
  }

  void obtainTokens() throws IOException {
    Map<String, Path> byStore = new HashMap<>();
    pieces.forEach(
        piece ->
            byStore.computeIfAbsent(
                piece.path.substring(0, piece.path.indexOf('/', piece.path.indexOf(':') + 3) + 1),
                any -> new Path(piece.path)));
    TokenCache.obtainTokensForNamenodes(
        planning.job.getCredentials(), byStore.values().toArray(Path[]::new), conf);
  }

  @Override
  public List<Piece> pieces() {
    return pieces;
  }

  @Override
  public Stream<String> files() {
    return pieces.stream().filter(piece -> piece.start == 0).map(piece -> piece.path);
  }

  @Override
  public Optional<Stream<String>> stamps() {
    return Optional.of(Stream.concat(stamps.stream(), files()));
  }

  @Override
  public Map<String, String> notes() {
    return Map.of("Snapshot", String.join(", ", snapshots));
  }

  @Override
  public @Nullable PartitionStamps byPartition(PartitionKeys keys, String since)
      throws IOException {
    PartitionStamps all = new PartitionStamps();
    all.touched = new HashSet<>();
    List<String> positions = List.of(since.split(";", -1));
    for (int i = 0; i < tables.size(); i++) {
      if (!tables
          .get(i)
          .addTo(
              all,
              keys,
              query.row(conf),
              positions.size() == tables.size() + 1 ? positions.get(i) : "")) {
        return null;
      }
    }
    return all;
  }
}
