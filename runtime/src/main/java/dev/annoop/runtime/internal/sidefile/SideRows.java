package dev.annoop.runtime.internal.sidefile;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.bytes.Piece;
import dev.annoop.runtime.internal.fault.TaskFailure;
import dev.annoop.runtime.internal.hadoop.Classes;
import dev.annoop.runtime.internal.records.GroupReader;
import dev.annoop.runtime.internal.row.OrderedReader;
import dev.annoop.runtime.internal.row.OrderedWriter;
import dev.annoop.runtime.internal.row.Shape;
import dev.annoop.runtime.internal.skip.Skips;
import dev.annoop.runtime.internal.spec.InputSpec;
import dev.annoop.runtime.internal.spec.OptionSpec;
import dev.annoop.runtime.internal.text.Escapes;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.util.AbstractList;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.RandomAccess;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A side file of rows. They are kept encoded, which is compact, and lets tasks with their own
 * copies of the row's class share them. Each use of a row decodes it anew.
 */
public final class SideRows {
  /**
   * In a shipped folder, gives each part's path in its table. The parts have ASCII names, since a
   * container may have no locale in which to open others.
   */
  public static final String INDEX = "index.properties";

  /** An array's header, and its place in the list. */
  private static final int PER_ROW = 32;

  private static final int PER_KEY = 112;

  private final List<byte[]> rows = new ArrayList<>();
  private final Map<@Nullable Object, byte[]> byKey = new HashMap<>();

  SideRows(OptionSpec option, File file, SideFiles.Context context, SideBudget budget)
      throws IOException {
    InputSpec.Builder builder = new InputSpec.Builder();
    builder.rows = requireNonNull(option.rows).settled(context.conf);
    builder.charset = context.charset;
    InputSpec input = builder.build();
    Shape shape = Shape.ofRow(Classes.named(builder.rows.type.getName(), context.conf));
    int key = shape.indexOf(option.key);
    if (key < 0 && !option.key.isEmpty()) {
      throw new IOException(shape.type.getName() + " has no field '" + option.key + "'.");
    }
    OrderedWriter out = OrderedWriter.forStorage();
    // A copy, since the reader notes its file there.
    try (GroupReader reader =
        new GroupReader(
            input, context.heap, Classes.copy(context.conf), pieces(file), Skips.none(input))) {
      while (reader.nextPiece()) {
        while (reader.nextKeyValue()) {
          out.set(shape, reader.getCurrentValue());
          budget.spend(PER_ROW + out.length + (key < 0 ? 0 : PER_KEY));
          byte[] row = Arrays.copyOf(out.array, out.length);
          rows.add(row);
          Object value = key < 0 ? null : shape.get(reader.getCurrentValue(), key);
          if (key >= 0 && byKey.put(comparable(value), row) != null) {
            throw new IOException(
                "two rows have the "
                    + option.key
                    + " "
                    + (value == null ? null : Escapes.show(value))
                    + ". Remove one, or take the rows as a List.");
          }
        }
      }
    } catch (TaskFailure e) {
      // It names the run's own copy.
      throw new IOException(requireNonNull(e.getCause()).getMessage(), e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException(e);
    }
  }

  private static List<Piece> pieces(File fileOrParts) throws IOException {
    if (!fileOrParts.isDirectory()) {
      return Collections.singletonList(Piece.copy(fileOrParts, ""));
    }
    Properties paths = new Properties();
    try (InputStream in = new FileInputStream(new File(fileOrParts, INDEX))) {
      paths.load(in);
    }
    return paths.stringPropertyNames().stream()
        .sorted()
        .map(name -> Piece.copy(new File(fileOrParts, name), paths.getProperty(name)))
        .collect(toList());
  }

  /** Equal for keys that the shuffle would call equal, whichever class loader made them. */
  private static @Nullable Object comparable(@Nullable Object key) {
    return key instanceof Enum
        ? ((Enum<?>) key).name()
        : key instanceof BigDecimal ? ((BigDecimal) key).stripTrailingZeros() : key;
  }

  /**
   * The read-only list or map for a field, whose option names the row's class as its task has it.
   */
  public Object view(OptionSpec option) throws IOException {
    Shape shape = Shape.ofRow(requireNonNull(option.rows).type);
    return option.key.isEmpty() ? new RowList(shape) : new RowMap(shape, shape.indexOf(option.key));
  }

  private static Object decode(Shape shape, byte[] row) {
    return requireNonNull(new OrderedReader().read(shape, row, 0, row.length));
  }

  private final class RowList extends AbstractList<Object> implements RandomAccess {
    private final Shape shape;

    RowList(Shape shape) {
      this.shape = shape;
    }

    @Override
    public Object get(int index) {
      return decode(shape, rows.get(index));
    }

    @Override
    public int size() {
      return rows.size();
    }
  }

  private final class RowMap extends AbstractMap<@Nullable Object, Object> {
    private final Shape shape;
    private final int key;

    RowMap(Shape shape, int key) {
      this.shape = shape;
      this.key = key;
    }

    @Override
    public @Nullable Object get(@Nullable Object wanted) {
      byte[] row = byKey.get(comparable(wanted));
      return row == null ? null : decode(shape, row);
    }

    @Override
    public boolean containsKey(@Nullable Object wanted) {
      return byKey.containsKey(comparable(wanted));
    }

    @Override
    public Set<Entry<@Nullable Object, Object>> entrySet() {
      return new AbstractSet<Entry<@Nullable Object, Object>>() {
        @Override
        public Iterator<Entry<@Nullable Object, Object>> iterator() {
          return new RowList(shape)
              .stream()
                  .<Entry<@Nullable Object, Object>>map(
                      row ->
                          new SimpleImmutableEntry<@Nullable Object, Object>(
                              shape.get(row, key), row))
                  .iterator();
        }

        @Override
        public int size() {
          return rows.size();
        }
      };
    }
  }
}
