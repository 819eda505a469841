package dev.annoop.runtime.internal.parquet.read;

import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.parquet.page.ChunkReader;
import dev.annoop.runtime.internal.parquet.read.ColumnNode.Depth;
import dev.annoop.runtime.internal.spi.batch.Batch;
import dev.annoop.runtime.internal.spi.batch.CollectionVector;
import dev.annoop.runtime.internal.spi.batch.RowVector;
import dev.annoop.runtime.internal.spi.batch.Vector;
import dev.annoop.runtime.internal.spi.read.RowBuilder;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.Kind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Matches a row's fields with a file's columns, at every depth, and reads only those. */
final class Projection {
  final MessageType schema;
  final List<ChunkReader> leaves = new ArrayList<>();

  /** By the index of its field, each column at the top that is not nested. */
  final Map<Integer, Scalars> scalars = new TreeMap<>();

  final Batch batch;
  private final List<ColumnNode> columns = new ArrayList<>();
  private final FileMetaData file;
  private final DeclaredTypes declared;
  private final RowBuilder top;

  /** The names of the groups around the column that is being matched. */
  private final List<String> path = new ArrayList<>();

  Projection(FileMetaData file, RowBuilder rows) throws IOException {
    this.file = file;
    this.top = rows;
    if (!rows.hasIds()) {
      PandasColumns.checkNoneRead(file, rows);
    }
    this.declared = new DeclaredTypes(file, rows.hasIds());
    @Nullable Vector[] vectors = fields(file.getSchema(), Depth.TOP, rows, columns);
    batch = new Batch(rows, vectors);
    schema = new MessageType(file.getSchema().getName(), typesOf(columns));
    IdentityHashMap<Vector, Scalars> meanings = new IdentityHashMap<>();
    for (ColumnNode column : columns) {
      if (column instanceof ColumnNode.Scalar) {
        meanings.put(column.vector(), ((ColumnNode.Scalar) column).meaning);
      }
    }
    for (int field = 0; field < vectors.length; field++) {
      Scalars meaning = meanings.get(vectors[field]);
      if (meaning != null) {
        scalars.put(field, meaning);
      }
    }
  }

  /** Reads the next batch, of at most so many rows, which follow so many others. */
  void load(int most, long before) throws IOException {
    int rows = most;
    for (ChunkReader leaf : leaves) {
      rows = leaf.available(rows);
    }
    for (ChunkReader leaf : leaves) {
      leaf.load(rows);
    }
    columns.forEach(ColumnNode::fill);
    batch.start(rows, before);
  }

  private static List<Type> typesOf(List<ColumnNode> nodes) {
    return nodes.stream().map(node -> node.type).collect(toList());
  }

  /** Adds a node for each of a group's columns that is read, and returns the vectors by field. */
  private @Nullable Vector[] fields(
      GroupType type, Depth depth, RowBuilder builder, List<ColumnNode> nodes) throws IOException {
    int[] fields =
        builder.resolve(
            type.getFields().stream().map(Type::getName).collect(toList()),
            i -> type.getType(i).getId() == null ? null : type.getType(i).getId().intValue());
    @Nullable Vector[] vectors = new Vector[builder.converters.length];
    for (int i = 0; i < fields.length; i++) {
      if (fields[i] >= 0) {
        ColumnNode node = column(type.getType(i), depth, builder.converters[fields[i]].type);
        nodes.add(node);
        vectors[fields[i]] = node.vector();
      }
    }
    if (nodes.isEmpty()) {
      // Only a column can say how many rows there are, and which are null.
      nodes.add(unused(type.getType(0), depth));
    }
    return vectors;
  }

  private ColumnNode column(Type type, Depth outer, DataType wanted) throws IOException {
    if (!type.isRepetition(Type.Repetition.REPEATED)) {
      return value(type, outer, wanted);
    }
    if (wanted.kind != Kind.LIST) {
      throw mismatch(type, "list", wanted);
    }
    // A list as Protocol Buffers has it, with no group around it.
    ColumnNode element = value(type, outer, wanted.element());
    return list(element.type, outer, outer.of(type), element, wanted);
  }

  private ColumnNode value(Type type, Depth outer, DataType wanted) throws IOException {
    Depth depth = outer.of(type);
    path.add(type.getName());
    ColumnNode node =
        type.isPrimitive() ? scalar(type, depth, wanted) : group(type.asGroupType(), depth, wanted);
    path.remove(path.size() - 1);
    return node;
  }

  private ColumnNode scalar(Type type, Depth depth, DataType wanted) {
    ChunkReader leaf =
        new ChunkReader(
            new ColumnDescriptor(
                path.toArray(new String[0]),
                type.asPrimitiveType(),
                depth.repetition,
                depth.defined),
            file.getCreatedBy());
    leaves.add(leaf);
    return new ColumnNode.Scalar(
        type, leaf, depth, new Scalars(type.asPrimitiveType(), wanted, declared));
  }

  private ColumnNode group(GroupType type, Depth depth, DataType wanted) throws IOException {
    Kind kind = Nesting.kindOf(type);
    if (kind != wanted.kind) {
      throw mismatch(
          type,
          kind == null
              ? String.valueOf(type.getLogicalTypeAnnotation())
              : kind.name().toLowerCase(Locale.ROOT),
          wanted);
    }
    List<ColumnNode> nodes = new ArrayList<>();
    if (kind == Kind.ROW) {
      RowBuilder inner = top.inner(wanted);
      RowVector rows = new RowVector(inner, fields(type, depth, inner, nodes));
      return new ColumnNode.Row(type.withNewFields(typesOf(nodes)), depth, nodes, rows);
    }
    Type entry = type.getType(0);
    Depth inside = depth.of(entry);
    if (kind == Kind.LIST && Nesting.isElement(entry, type)) {
      ColumnNode element = value(entry, depth, wanted.element());
      return list(type.withNewFields(element.type), depth, inside, element, wanted);
    }
    GroupType parts = entry.asGroupType();
    path.add(entry.getName());
    if (kind == Kind.MAP) {
      nodes.add(value(parts.getType(0), inside, DataType.mapKey()));
    }
    if (parts.getFieldCount() > nodes.size()) {
      nodes.add(value(parts.getType(nodes.size()), inside, wanted.element()));
    }
    path.remove(path.size() - 1);
    Type read = type.withNewFields(parts.withNewFields(typesOf(nodes)));
    if (kind == Kind.LIST) {
      return list(read, depth, inside, nodes.get(0), wanted);
    }
    Vector values = nodes.size() > 1 ? nodes.get(1).vector() : null;
    return new ColumnNode.Repeated(
        read, depth, inside, nodes, new CollectionVector(wanted, nodes.get(0).vector(), values));
  }

  private static ColumnNode list(
      Type type, Depth depth, Depth inside, ColumnNode element, DataType wanted) {
    return new ColumnNode.Repeated(
        type,
        depth,
        inside,
        Collections.singletonList(element),
        new CollectionVector(wanted, null, element.vector()));
  }

  /** The first leaf below a column, of which only the levels are used. */
  private ColumnNode unused(Type type, Depth outer) throws IOException {
    if (type.isPrimitive()) {
      return value(type, outer, DataType.of(byte[].class).get());
    }
    path.add(type.getName());
    ColumnNode inner = unused(type.asGroupType().getType(0), outer.of(type));
    path.remove(path.size() - 1);
    return new ColumnNode.Scalar(
        type.asGroupType().withNewFields(inner.type),
        inner.leaf,
        inner.depth,
        ((ColumnNode.Scalar) inner).meaning);
  }

  private static IOException mismatch(Type type, String found, DataType wanted) {
    return new IOException(
        String.format(
            "its column %s is a %s, but the field is of type %s",
            type.getName(), found, wanted.javaClass.getSimpleName()));
  }
}
