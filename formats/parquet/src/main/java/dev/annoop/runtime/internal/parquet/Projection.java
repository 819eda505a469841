package dev.annoop.runtime.internal.parquet;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.hadoop.Classes;
import dev.annoop.runtime.internal.row.ColumnMatch;
import dev.annoop.runtime.internal.row.Fit;
import dev.annoop.runtime.internal.row.Kind;
import dev.annoop.runtime.internal.row.Shape;
import dev.annoop.runtime.internal.row.WritersCalendar;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** The columns of a file that a row needs, and how their values become that row's raw form. */
final class Projection extends RecordMaterializer<@Nullable Object[]> {
  final MessageType schema;

  /** The row's fields that the file has. */
  final BitSet present;

  private final WritersCalendar calendar;
  private final GroupConverter root;
  private @Nullable Object[] current = {};

  Projection(MessageType file, Shape row, WritersCalendar calendar) throws IOException {
    this.calendar = calendar;
    Node node = row(file, row, values -> current = (Object[]) requireNonNull(values));
    schema = new MessageType(file.getName(), node.type.asGroupType().getFields());
    root = node.converter.asGroupConverter();
    present = ColumnMatch.taken(match(file, row).fields);
  }

  @Override
  public @Nullable Object[] getCurrentRecord() {
    return current;
  }

  @Override
  public GroupConverter getRootConverter() {
    return root;
  }

  private static final class Node {
    final Type type;
    final Converter converter;

    Node(Type type, Converter converter) {
      this.type = type;
      this.converter = converter;
    }
  }

  private static Node group(GroupType type, List<Node> children, Runnable start, Runnable end) {
    return new Node(
        type.withNewFields(children.stream().map(child -> child.type).collect(toList())),
        new GroupConverter() {
          @Override
          public Converter getConverter(int index) {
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

  private Node value(Type type, Shape shape, Consumer<@Nullable Object> out) throws IOException {
    if (type.isPrimitive()) {
      return new Node(type, new Scalars(type.asPrimitiveType(), shape, calendar, out));
    }
    GroupType group = type.asGroupType();
    LogicalTypeAnnotation logical = group.getLogicalTypeAnnotation();
    Kind kind =
        logical == null
            ? Kind.ROW
            : logical.equals(LogicalTypeAnnotation.listType())
                ? Kind.LIST
                : logical.equals(LogicalTypeAnnotation.mapType())
                        || logical instanceof LogicalTypeAnnotation.MapKeyValueTypeAnnotation
                    ? Kind.MAP
                    : null;
    if (kind != shape.kind) {
      throw mismatch(
          type,
          kind == null ? String.valueOf(logical) : kind.name().toLowerCase(Locale.ROOT),
          shape);
    }
    return kind == Kind.ROW
        ? row(group, shape, out)
        : kind == Kind.LIST ? list(group, shape.element(), out) : map(group, shape.element(), out);
  }

  private static IOException mismatch(Type type, String found, Shape shape) {
    return new IOException(
        "its column "
            + type.getName()
            + " is a "
            + found
            + ", but the field is of type "
            + shape.type.getSimpleName());
  }

  private static ColumnMatch match(GroupType type, Shape row) {
    return new ColumnMatch(row, type.getFields().stream().map(Type::getName).collect(toList()));
  }

  private Node row(GroupType type, Shape shape, Consumer<@Nullable Object> out) throws IOException {
    ColumnMatch match = match(type, shape).checked();

    @Nullable Object[] values = new Object[shape.columns.size()];
    List<Integer> repeated = new ArrayList<>();
    List<Node> children = new ArrayList<>();
    for (int column = 0; column < match.fields.length; column++) {
      int field = match.fields[column];
      Type child = type.getType(column);
      if (field < 0) {
        continue;
      }
      Shape wanted = shape.columns.get(field).shape;
      if (!child.isRepetition(Type.Repetition.REPEATED)) {
        children.add(value(child, wanted, value -> values[field] = value));
      } else if (wanted.kind == Kind.LIST) {
        // A list as Protocol Buffers has it, with no group around it.
        repeated.add(field);
        children.add(
            value(
                child,
                wanted.element(),
                value ->
                    Classes.<List<@Nullable Object>>erased(requireNonNull(values[field]))
                        .add(value)));
      } else {
        throw mismatch(child, "list", wanted);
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
          Arrays.fill(values, null);
          repeated.forEach(field -> values[field] = new ArrayList<>());
        },
        () -> out.accept(values.clone()));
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

  private Node list(GroupType type, Shape element, Consumer<@Nullable Object> out)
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
  private static boolean isElement(Type entry, GroupType list) {
    return entry.isPrimitive()
        || entry.asGroupType().getFieldCount() > 1
        || entry.asGroupType().getType(0).isRepetition(Type.Repetition.REPEATED)
        || entry.getName().equals("array")
        || entry.getName().equals(list.getName() + "_tuple");
  }

  private Node map(GroupType type, Shape element, Consumer<@Nullable Object> out)
      throws IOException {
    Map<String, @Nullable Object> map = new LinkedHashMap<>();
    GroupType entry = type.getType(0).asGroupType();
    @Nullable Object[] pair = new Object[2];
    List<Node> sides = new ArrayList<>();
    sides.add(value(entry.getType(0), Shape.of(String.class).get(), key -> pair[0] = key));
    if (entry.getFieldCount() > 1) {
      sides.add(value(entry.getType(1), element, value -> pair[1] = value));
    }
    Node child =
        group(
            entry,
            sides,
            () -> Arrays.fill(pair, null),
            () -> Fit.put(map, requireNonNull(pair[0], "A map has no key"), pair[1]));
    return around(type, child, map::clear, () -> out.accept(new LinkedHashMap<>(map)));
  }
}
