package dev.annoop.runtime.internal.parquet.read;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.spi.read.RowBuilder;
import dev.annoop.runtime.internal.spi.row.Converter;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.Kind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * Some of a file's columns, as the library assembles them into a row's converters. Nested ones need
 * that.
 */
final class Projection extends RecordMaterializer<RowBuilder> {
  final MessageType schema;

  private final DeclaredTypes declared;
  private final GroupConverter root;
  private final RowBuilder rows;

  /** The array gives the field that each of the file's columns fills, or -1. */
  Projection(MessageType file, int[] fields, RowBuilder rows, DeclaredTypes declared)
      throws IOException {
    this.declared = declared;
    this.rows = rows;
    Node node = row(file, fields, rows, () -> {});
    schema = new MessageType(file.getName(), node.type.asGroupType().getFields());
    root = node.converter.asGroupConverter();
  }

  @Override
  public RowBuilder getCurrentRecord() {
    return rows;
  }

  @Override
  public GroupConverter getRootConverter() {
    return root;
  }

  private static final class Node {
    final Type type;
    final org.apache.parquet.io.api.Converter converter;

    Node(Type type, org.apache.parquet.io.api.Converter converter) {
      this.type = type;
      this.converter = converter;
    }
  }

  private static Node group(GroupType type, List<Node> children, Runnable start, Runnable end) {
    return new Node(
        type.withNewFields(children.stream().map(child -> child.type).collect(toList())),
        new GroupConverter() {
          @Override
          public org.apache.parquet.io.api.Converter getConverter(int index) {
            return children.get(index).converter;
          }

          @Override
          public void start() {
            start.run();
          }

          @Override
          public void end() {
            end.run();
          }
        });
  }

  /** A group whose one child is there for the value that it holds. */
  private static Node around(GroupType type, Node child, Runnable start, Runnable end) {
    return group(type, Collections.singletonList(child), start, end);
  }

  private Node value(Type type, DataType wanted, Consumer<@Nullable Object> out)
      throws IOException {
    if (type.isPrimitive()) {
      return new Node(type, new Scalars(type.asPrimitiveType(), wanted, declared).into(out));
    }
    GroupType group = type.asGroupType();
    LogicalTypeAnnotation logical = group.getLogicalTypeAnnotation();
    Kind kind = kindOf(group);
    if (kind != wanted.kind) {
      throw mismatch(
          type,
          kind == null ? String.valueOf(logical) : kind.name().toLowerCase(Locale.ROOT),
          wanted);
    }
    if (kind == Kind.ROW) {
      RowBuilder inner = new RowBuilder(wanted);
      return row(group, resolve(group, inner), inner, () -> out.accept(inner.buildOrFault()));
    }
    return kind == Kind.LIST
        ? list(group, wanted.element(), out)
        : map(group, wanted.element(), out);
  }

  /** Null for a group that is no row, list or map. */
  static @Nullable Kind kindOf(GroupType group) {
    LogicalTypeAnnotation logical = group.getLogicalTypeAnnotation();
    if (logical == null) {
      return Kind.ROW;
    }
    if (logical.equals(LogicalTypeAnnotation.listType())) {
      return Kind.LIST;
    }
    return logical.equals(LogicalTypeAnnotation.mapType())
            || logical instanceof LogicalTypeAnnotation.MapKeyValueTypeAnnotation
        ? Kind.MAP
        : null;
  }

  private static IOException mismatch(Type type, String found, DataType wanted) {
    return new IOException(
        String.format(
            "its column %s is a %s, but the field is of type %s",
            type.getName(), found, wanted.javaClass.getSimpleName()));
  }

  static int[] resolve(GroupType type, RowBuilder builder) throws IOException {
    return builder.resolve(type.getFields().stream().map(Type::getName).collect(toList()));
  }

  private Node row(GroupType type, int[] fields, RowBuilder builder, Runnable end)
      throws IOException {
    List<Runnable> resets = new ArrayList<>();
    List<Node> children = new ArrayList<>();
    for (int column = 0; column < fields.length; column++) {
      if (fields[column] >= 0) {
        children.add(column(type.getType(column), builder.converters[fields[column]], resets));
      }
    }
    if (children.isEmpty()) {
      // Only a column can say how many rows there are, and which are null.
      children.add(unused(type.getType(0)));
    }
    return group(
        type,
        children,
        () -> {
          builder.clear();
          resets.forEach(Runnable::run);
        },
        end);
  }

  /** Adds what sets the column at the start of a row, since Parquet makes no call for a null. */
  private Node column(Type type, Converter converter, List<Runnable> resets) throws IOException {
    if (!type.isRepetition(Type.Repetition.REPEATED)) {
      if (type.isRepetition(Type.Repetition.OPTIONAL)) {
        resets.add(() -> converter.set(null));
      }
      return value(type, converter.type, converter::set);
    }
    if (converter.type.kind != Kind.LIST) {
      throw mismatch(type, "list", converter.type);
    }
    // A list as Protocol Buffers has it, with no group around it.
    AtomicReference<List<@Nullable Object>> list = new AtomicReference<>();
    resets.add(
        () -> {
          list.set(new ArrayList<>());
          converter.set(list.get());
        });
    return value(
        type, converter.type.element(), element -> requireNonNull(list.get()).add(element));
  }

  /** Reads the first leaf below a column, and keeps nothing. */
  private static Node unused(Type type) {
    return !type.isPrimitive()
        ? around(type.asGroupType(), unused(type.asGroupType().getType(0)), () -> {}, () -> {})
        : new Node(
            type,
            new PrimitiveConverter() {
              @Override
              public void addBinary(Binary value) {}

              @Override
              public void addBoolean(boolean value) {}

              @Override
              public void addDouble(double value) {}

              @Override
              public void addFloat(float value) {}

              @Override
              public void addInt(int value) {}

              @Override
              public void addLong(long value) {}
            });
  }

  private Node list(GroupType type, DataType element, Consumer<@Nullable Object> out)
      throws IOException {
    List<@Nullable Object> list = new ArrayList<>();
    Type entry = type.getType(0);
    Node child =
        isElement(entry, type)
            ? value(entry, element, list::add)
            : around(
                entry.asGroupType(),
                value(
                    entry.asGroupType().getType(0),
                    element,
                    value -> list.set(list.size() - 1, value)),
                () -> list.add(null),
                () -> {});
    return around(type, child, list::clear, () -> out.accept(new ArrayList<>(list)));
  }

  /**
   * Older writers have no group between a list and its elements. These are the format's rules for
   * telling.
   */
  static boolean isElement(Type entry, GroupType list) {
    return entry.isPrimitive()
        || entry.asGroupType().getFieldCount() > 1
        || entry.asGroupType().getType(0).isRepetition(Type.Repetition.REPEATED)
        || entry.getName().equals("array")
        || entry.getName().equals(list.getName() + "_tuple");
  }

  private Node map(GroupType type, DataType element, Consumer<@Nullable Object> out)
      throws IOException {
    Map<String, @Nullable Object> map = new LinkedHashMap<>();
    GroupType entry = type.getType(0).asGroupType();
    @Nullable Object[] pair = new Object[2];
    List<Node> sides = new ArrayList<>();
    sides.add(value(entry.getType(0), DataType.of(String.class).get(), key -> pair[0] = key));
    if (entry.getFieldCount() > 1) {
      sides.add(value(entry.getType(1), element, value -> pair[1] = value));
    }
    Node child =
        group(
            entry,
            sides,
            () -> Arrays.fill(pair, null),
            () -> Converter.put(map, requireNonNull(pair[0], "A map has no key"), pair[1]));
    return around(type, child, map::clear, () -> out.accept(new LinkedHashMap<>(map)));
  }
}
