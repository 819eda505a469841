package dev.annoop.runtime.internal.iceberg.read;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.iceberg.catalog.NamedTable;
import dev.annoop.runtime.internal.iceberg.schema.Columns;
import dev.annoop.runtime.internal.iceberg.schema.Specs;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.table.Services;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.PartitionMap;
import org.jspecify.annotations.Nullable;

/**
 * Turns the files that the library has planned into pieces, and refuses those that Annoop cannot
 * read.
 */
public final class FilePlanner {

  public final TableFiles files;

  private final NamedTable named;
  private final BaseTable table;
  private final int place;
  private final Map<String, Integer> sharedPlaces = new HashMap<>();
  private final Set<RowFormat> formats = EnumSet.noneOf(RowFormat.class);

  /** For each partition so far, the task of one of its files. */
  private final PartitionMap<FileTask> partitions;

  private final List<String> partitionNames = new ArrayList<>();
  private final List<DataFile> firstFiles = new ArrayList<>();

  /**
   * @param schema the table's, perhaps with metadata columns
   * @param place that of the table among those of its input
   */
  public FilePlanner(NamedTable named, Schema schema, int place) throws IOException {
    this.named = named;
    this.table = named.existing();
    this.place = place;
    String mapping = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
    files = new TableFiles(schema, mapping == null ? null : NameMappingParser.fromJson(mapping));
    partitions = PartitionMap.create(table.specs());
  }

  /** The whole of a file. */
  public Piece pieceOf(DataFile file, List<DeleteFile> deletes) throws IOException {
    FileTask task = new FileTask();
    FileTask sibling = partitions.get(file.specId(), file.partition());
    if (sibling == null) {
      sibling = task;
      PartitionSpec spec = Specs.byId(table, file.specId());
      task.partition = partitionNames.size();
      task.constants = new HashMap<>(constantsOf(spec, file.partition()));
      partitionNames.add(file.specId() + "/" + spec.partitionToPath(file.partition()));
      partitions.put(file.specId(), file.partition(), task);
      firstFiles.add(file);
    }
    task.table = place;
    task.partition = sibling.partition;
    task.constants = sibling.constants;
    task.format = formatOf(file);
    task.sequence = Objects.requireNonNullElse(file.dataSequenceNumber(), 0L);
    task.firstRowId = Objects.requireNonNullElse(file.firstRowId(), -1L);
    if (!deletes.isEmpty()) {
      addDeletes(task, file, deletes);
    }
    return Piece.whole(named.path(file.location()).toString(), file.fileSizeInBytes())
        .withPayload(task);
  }

  /** One of the files of the partition that has this number. */
  DataFile firstOf(int partition) {
    return firstFiles.get(partition);
  }

  public List<WholeFile> wholeFiles(List<FileScanTask> planned) throws IOException {
    List<WholeFile> whole = new ArrayList<>();
    for (FileScanTask file : planned) {
      whole.add(new WholeFile(pieceOf(file.file(), file.deletes())));
    }
    return whole;
  }

  /** By partition, so that a task reads the deletes of each only once, and then from old to new. */
  public Comparator<Piece> order() {
    return Comparator.<Piece, String>comparing(
            piece -> partitionNames.get(FileTask.of(piece).partition))
        .thenComparingLong(piece -> FileTask.of(piece).sequence)
        .thenComparing(piece -> piece.path);
  }

  private Map<Integer, byte @Nullable []> constantsOf(PartitionSpec spec, StructLike partition) {
    Map<Integer, byte @Nullable []> constants = new HashMap<>();
    for (int i = 0; i < spec.fields().size(); i++) {
      PartitionField field = spec.fields().get(i);
      Types.NestedField column = files.schema.asStruct().field(field.sourceId());
      if (field.transform().isIdentity() && column != null) {
        Object value = partition.get(i, Object.class);
        constants.put(
            column.fieldId(),
            value == null
                ? null
                : ByteBuffers.toByteArray(Conversions.toByteBuffer(column.type(), value)));
      }
    }
    return constants;
  }

  private RowFormat formatOf(ContentFile<?> file) throws Refusal {
    if (file.keyMetadata() != null) {
      throw Refusal.of("its file %s is encrypted, and Annoop has no keys for it.", file.location());
    }
    RowFormat format = RowFormat.valueOf(file.format().name());
    if (formats.add(format)) {
      Services.get().format(format, named.conf);
    }
    return format;
  }

  private void addDeletes(FileTask task, DataFile file, List<DeleteFile> deletes)
      throws IOException {
    List<DeleteRef> own = new ArrayList<>();
    IntStream.Builder shared = IntStream.builder();
    for (DeleteFile delete : deletes) {
      if (ContentFileUtil.isFileScoped(delete)) {
        own.add(refOf(delete));
        continue;
      }
      if (sharedPlaces.putIfAbsent(delete.location(), files.shared.size()) == null) {
        files.shared.add(refOf(delete));
      }
      shared.add(requireNonNull(sharedPlaces.get(delete.location())));
    }
    task.location = file.location();
    task.own = own.toArray(DeleteRef[]::new);
    task.shared = shared.build().toArray();
  }

  private DeleteRef refOf(DeleteFile delete) throws IOException {
    boolean vector = ContentFileUtil.isDV(delete);
    List<Integer> keys =
        delete.content() == FileContent.EQUALITY_DELETES
            ? delete.equalityFieldIds().stream().sorted().toList()
            : List.of();
    if (!keys.isEmpty() && !files.keys.containsKey(keys)) {
      files.keys.put(keys, columnsOf(keys));
    }
    return new DeleteRef(
        named.path(delete.location()).toString(),
        delete.fileSizeInBytes(),
        vector ? null : formatOf(delete),
        vector ? delete.contentOffset() : 0,
        vector ? delete.contentSizeInBytes() : 0,
        delete.recordCount(),
        keys,
        delete.dataSequenceNumber(),
        Specs.byId(table, delete.specId()).isUnpartitioned());
  }

  /** Each column has the type that it had last, which is its widest. */
  private Types.StructType columnsOf(List<Integer> ids) throws Refusal {
    List<Schema> schemas =
        table.schemas().values().stream()
            .sorted(Comparator.comparingInt(schema -> -schema.schemaId()))
            .toList();
    List<Types.NestedField> columns = new ArrayList<>();
    Set<Integer> left = new TreeSet<>(ids);
    for (Schema schema : schemas) {
      Set<Integer> found =
          left.stream().filter(id -> schema.findField(id) != null).collect(toSet());
      for (Types.NestedField column : TypeUtil.select(schema.asStruct(), found).fields()) {
        if (columns.stream().anyMatch(other -> other.fieldId() == column.fieldId())) {
          throw Refusal.of(
              "its equality deletes compare both a dropped and a present field of %s.",
              column.name());
        }
        // A dropped column's name may have been used again.
        columns.add(Types.NestedField.from(column).withName("c" + column.fieldId()).build());
      }
      left.removeAll(found);
    }
    if (!left.isEmpty()) {
      throw Refusal.of(
          "its equality deletes compare the columns %s, which none of its schemas has.", left);
    }
    Types.StructType struct = Types.StructType.of(columns);
    Columns.rowOf(struct);
    return struct;
  }
}
