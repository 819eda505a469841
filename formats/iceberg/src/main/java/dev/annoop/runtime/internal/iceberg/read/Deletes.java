package dev.annoop.runtime.internal.iceberg.read;

import static java.util.Objects.requireNonNull;

import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.iceberg.catalog.NamedTable;
import dev.annoop.runtime.internal.iceberg.schema.Binding;
import dev.annoop.runtime.internal.iceberg.schema.Columns;
import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.read.RowBuilder;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.Kind;
import dev.annoop.runtime.internal.spi.row.OrderedEncoder;
import dev.annoop.runtime.internal.spi.source.NumberedRows;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.types.Types;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * Finds the positions of a data file's deleted rows. What several files share is read once for them
 * all.
 */
public final class Deletes {

  /** About what a key takes in a map, besides its bytes. */
  private static final int KEY_OVERHEAD = 140;

  public static final Types.StructType POSITIONS =
      Types.StructType.of(MetadataColumns.DELETE_FILE_PATH, MetadataColumns.DELETE_FILE_POS);

  private static final Types.StructType PLACES =
      Types.StructType.of(MetadataColumns.DELETE_FILE_POS);

  private interface Visitor {
    void visit(Object[] row, long index) throws IOException;
  }

  /** Reads some columns of any file, as arrays. */
  private final class Projection {

    final DataType row;
    private final Binding binding;
    private final RowBuilder builder;
    private final FileRows files;

    Projection(Types.StructType columns) throws Refusal {
      row = Columns.rowOf(columns);
      binding = new Binding(row, columns, table.names);
      builder = new RowBuilder(row);
      builder.useIds(binding);
      files = new FileRows(builder, bytes, heap, conf);
    }

    void read(Piece piece, RowFormat format, Visitor visitor) throws IOException {
      builder.startFile(
          piece.payload instanceof FileTask file
              ? FileRows.constantsOf(file, row, binding)
              : Map.of());
      try (NumberedRows rows = files.open(piece, format)) {
        for (Object next; rows != null && (next = rows.next()) != null; ) {
          visitor.visit((Object[]) next, rows.rowIndex());
        }
      }
      bytes.closePiece();
    }
  }

  /** The delete files of one partition, or of all, that have been read. */
  private static final class Loaded {

    /** By the delete file's place, and then by the data file. */
    final Map<Integer, Map<String, Roaring64NavigableMap>> positions = new HashMap<>();

    final Set<Integer> ofKeys = new HashSet<>();

    /** By the ids of the columns, the greatest sequence number that deletes each key. */
    final Map<List<Integer>, Map<ByteBuffer, Long>> keys = new HashMap<>();

    long heapBytes;
  }

  private final TableFiles table;
  private final PieceBytes bytes;
  private final Heap heap;
  private final Configuration conf;
  private final Map<Types.StructType, Projection> projections = new HashMap<>();
  private final OrderedEncoder key = new OrderedEncoder();
  private final Loaded global = new Loaded();
  private Loaded local = new Loaded();
  private int partition = -1;

  public Deletes(TableFiles table, PieceBytes bytes, Heap heap, Configuration conf) {
    this.table = table;
    this.bytes = bytes;
    this.heap = heap;
    this.conf = conf;
  }

  /** The indexes of the deleted rows in the piece's file. */
  public Roaring64NavigableMap in(Piece piece) throws IOException {
    FileTask file = FileTask.of(piece);
    if (file.partition != partition) {
      partition = file.partition;
      local = new Loaded();
    }
    Roaring64NavigableMap deleted = new Roaring64NavigableMap();
    Set<List<Integer>> compared = new HashSet<>();
    for (DeleteRef delete : file.own) {
      reading(delete, () -> addOwn(delete, file.location, deleted));
    }
    for (int place : file.shared) {
      DeleteRef delete = table.shared.get(place);
      if (delete.keys().isEmpty()) {
        reading(delete, () -> addShared(delete, place, file.location, deleted));
      } else {
        compared.add(delete.keys());
        reading(delete, () -> loadKeys(delete, place));
      }
    }
    for (List<Integer> columns : compared) {
      addEqual(piece, columns, deleted);
    }
    return deleted;
  }

  /** A bad record here is none of the job's input, so it must not be skipped. */
  private static void reading(DeleteRef delete, NamedTable.Work work) throws FatalException {
    try {
      work.run();
    } catch (IOException | RuntimeException e) {
      throw new FatalException(
          "its deletes in " + delete.piece() + " cannot be read: " + e.getMessage(), e);
    }
  }

  private Projection projection(Types.StructType columns) throws Refusal {
    Projection projection = projections.get(columns);
    if (projection == null) {
      projection = new Projection(columns);
      projections.put(columns, projection);
    }
    return projection;
  }

  private void addOwn(DeleteRef delete, String dataFile, Roaring64NavigableMap deleted)
      throws IOException {
    RowFormat format = delete.format();
    if (format != null) {
      // The table's metadata has said that all of its rows have this file's path.
      projection(PLACES)
          .read(delete.piece(), format, (row, index) -> deleted.addLong((Long) row[0]));
      return;
    }
    byte[] vector = new byte[Math.toIntExact(delete.size())];
    bytes.openFile(delete.piece()).readFully(delete.offset(), vector);
    bytes.closePiece();
    DeleteFile described =
        FileMetadata.deleteFileBuilder(PartitionSpec.unpartitioned())
            .ofPositionDeletes()
            .withFormat("puffin")
            .withPath(delete.path())
            .withFileSizeInBytes(delete.length())
            .withRecordCount(delete.records())
            .withReferencedDataFile(dataFile)
            .withContentOffset(delete.offset())
            .withContentSizeInBytes(delete.size())
            .build();
    PositionDeleteIndex.deserialize(vector, described).forEach(deleted::addLong);
  }

  private void addShared(
      DeleteRef delete, int place, String dataFile, Roaring64NavigableMap deleted)
      throws IOException {
    Map<String, Roaring64NavigableMap> byFile = local.positions.get(place);
    if (byFile == null) {
      Map<String, Roaring64NavigableMap> read = new HashMap<>();
      projection(POSITIONS)
          .read(
              delete.piece(),
              requireNonNull(delete.format()),
              (row, index) ->
                  read.computeIfAbsent((String) row[0], any -> new Roaring64NavigableMap())
                      .addLong((Long) row[1]));
      byFile = read;
      local.positions.put(place, byFile);
    }
    Roaring64NavigableMap own = byFile.get(dataFile);
    if (own != null) {
      own.forEach(deleted::addLong);
    }
  }

  private void loadKeys(DeleteRef delete, int place) throws IOException {
    Loaded loaded = delete.isGlobal() ? global : local;
    if (!loaded.ofKeys.add(place)) {
      return;
    }
    Projection columns = projection(requireNonNull(table.keys.get(delete.keys())));
    Map<ByteBuffer, Long> keys = loaded.keys.computeIfAbsent(delete.keys(), any -> new HashMap<>());
    Long sequence = delete.sequence();
    columns.read(
        delete.piece(),
        requireNonNull(delete.format()),
        (row, index) -> {
          key.set(columns.row, withInnerRows(columns.row, row));
          int before = keys.size();
          keys.merge(
              ByteBuffer.wrap(Arrays.copyOf(key.array, key.length)),
              sequence,
              (one, other) -> one > other ? one : other);
          loaded.heapBytes += (long) (keys.size() - before) * (KEY_OVERHEAD + key.length);
          if (global.heapBytes + local.heapBytes > heap.bytes / 3) {
            throw FatalException.of(
                "the equality deletes of its partition take more than %s.",
                heap.explain(Sizes.format(heap.bytes / 3)));
          }
        });
  }

  /** Reads the compared columns first, so that the job's own row need not have them. */
  private void addEqual(Piece piece, List<Integer> ids, Roaring64NavigableMap deleted)
      throws IOException {
    FileTask file = FileTask.of(piece);
    Projection columns = projection(requireNonNull(table.keys.get(ids)));
    Map<ByteBuffer, Long> everywhere = global.keys.getOrDefault(ids, Map.of());
    Map<ByteBuffer, Long> here = local.keys.getOrDefault(ids, Map.of());
    columns.read(
        piece,
        file.format,
        (row, index) -> {
          key.set(columns.row, withInnerRows(columns.row, row));
          ByteBuffer wanted = ByteBuffer.wrap(key.array, 0, key.length);
          if (Math.max(everywhere.getOrDefault(wanted, 0L), here.getOrDefault(wanted, 0L))
              > file.sequence) {
            deleted.addLong(index);
          }
        });
  }

  /** Only leaves are compared, and those of a struct that is null are null. */
  private static Object[] withInnerRows(DataType type, Object[] row) {
    for (DataType.Field field : type.fields) {
      if (field.type.kind == Kind.ROW) {
        Object[] inner = (Object[]) row[field.index];
        row[field.index] =
            withInnerRows(field.type, inner == null ? new Object[field.type.fields.size()] : inner);
      }
    }
    return row;
  }
}
