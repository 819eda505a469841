package dev.annoop.runtime.internal.sidefile;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.format.RowDecoder;
import dev.annoop.runtime.internal.hadoop.TaskFailure;
import dev.annoop.runtime.internal.input.bytes.FileFacts;
import dev.annoop.runtime.internal.settings.OptionSpec;
import dev.annoop.runtime.internal.spi.Bytes;
import dev.annoop.runtime.internal.spi.Classes;
import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.OrderedDecoder;
import dev.annoop.runtime.internal.spi.row.OrderedEncoder;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.internal.spi.row.RowWriter;
import dev.annoop.runtime.internal.spi.source.Piece;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.AbstractList;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.RandomAccess;
import java.util.Set;
import java.util.TreeSet;
import java.util.WeakHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.SequenceFile;
import org.jspecify.annotations.Nullable;

/**
 * A side file of rows. They are kept encoded, which is compact, and lets tasks with their own
 * copies of the row's class share them. Each use of a row decodes it anew.
 */
final class SideRows {

  /** Its lengths, and its address in an array that may be doubling. */
  private static final int PER_ROW = 32;

  /** Its places in the index, while that grows. */
  private static final int PER_KEY = 48;

  private final EncodedRows rows = new EncodedRows();

  SideRows(OptionSpec option, File file, SideFiles.Context context, SideBudget budget)
      throws IOException {
    RowSpec spec = requireNonNull(option.rows);
    DataType row = DataType.ofRow(Classes.named(spec.type.getName(), context.conf));
    DataType.Field key = row.field(option.key).orElse(null);
    if (key == null && !option.key.isEmpty()) {
      throw new IOException(row.javaClass.getName() + " has no field '" + option.key + "'.");
    }
    OrderedEncoder out = OrderedEncoder.forStorage();
    OrderedEncoder encodedKey = new OrderedEncoder();
    RowWriter keep =
        value -> {
          out.set(row, value);
          Object keyValue = key == null ? null : row.get(value, key);
          if (key != null) {
            encode(key, keyValue, encodedKey);
          }
          budget.spend(PER_ROW + out.length + (key == null ? 0 : PER_KEY + encodedKey.length));
          if (!rows.add(encodedKey, out)) {
            throw new IOException(
                "two rows have the "
                    + option.key
                    + " "
                    + (keyValue == null ? null : Escapes.show(keyValue))
                    + ". Remove one, or take the rows as a List.");
          }
        };
    Properties paths = indexOf(file);
    try {
      if (paths.containsValue(SideFiles.OF_A_STEP)) {
        for (String part : new TreeSet<>(paths.stringPropertyNames())) {
          readRecords(new File(file, part), row, context.conf, keep);
        }
      } else {
        RowDecoder.readAll(
            spec, context.charset, pieces(file, paths), context.heap, context.conf, keep);
      }
    } catch (TaskFailure e) {
      // The failure's own message names the run's copy of the file, which the user has never seen.
      throw new IOException(requireNonNull(e.getCause()).getMessage(), e.getCause());
    }
  }

  private static void readRecords(File part, DataType row, Configuration conf, RowWriter rows)
      throws IOException {
    OrderedDecoder decoder = new OrderedDecoder();
    BytesWritable value = new BytesWritable();
    try (SequenceFile.Reader in =
        new SequenceFile.Reader(conf, SequenceFile.Reader.file(UserPaths.fromFile(part)))) {
      for (BytesWritable key = new BytesWritable(); in.next(key, value); ) {
        rows.write(
            requireNonNull(
                decoder.read(row, value.getBytes(), 0, value.getLength()),
                "A side file's row cannot be null."));
      }
    }
  }

  /** Empty for a single file. */
  private static Properties indexOf(File fileOrParts) throws IOException {
    Properties paths = new Properties();
    if (fileOrParts.isDirectory()) {
      try (InputStream in = new FileInputStream(new File(fileOrParts, SideFiles.INDEX))) {
        paths.load(in);
      }
    }
    return paths;
  }

  private static List<Piece> pieces(File fileOrParts, Properties paths) {
    if (!fileOrParts.isDirectory()) {
      return Collections.singletonList(FileFacts.copy(fileOrParts, ""));
    }
    return paths.stringPropertyNames().stream()
        .sorted()
        .map(name -> FileFacts.copy(new File(fileOrParts, name), paths.getProperty(name)))
        .collect(toList());
  }

  /** Keys that the shuffle would call equal get equal bytes, whichever class loader made them. */
  private static Bytes encode(DataType.Field key, @Nullable Object value, OrderedEncoder out) {
    out.reset();
    out.write(key.type, value, false);
    return out;
  }

  /** The read-only list or map for a field, with rows of the task's own copy of the class. */
  Object view(OptionSpec option) throws IOException {
    DataType type = DataType.ofRow(requireNonNull(option.rows).type);
    return option.key.isEmpty()
        ? new RowList(type)
        : new RowMap(type, type.field(option.key).get());
  }

  /** What one thread reads rows with. */
  private static final class Coders {
    final OrderedDecoder decoder = new OrderedDecoder();
    final OrderedEncoder encoder = new OrderedEncoder();
  }

  /** A mapper may use its field from several threads, but a lock would slow every lookup. */
  private static final class CodersByThread {
    private final Thread owner = Thread.currentThread();
    private final Coders owners = new Coders();
    private final Map<Thread, Coders> others = Collections.synchronizedMap(new WeakHashMap<>());

    Coders get() {
      Thread thread = Thread.currentThread();
      return thread == owner ? owners : others.computeIfAbsent(thread, unused -> new Coders());
    }
  }

  private final class RowList extends AbstractList<Object> implements RandomAccess {
    private final CodersByThread coders = new CodersByThread();
    private final DataType type;

    RowList(DataType type) {
      this.type = type;
    }

    @Override
    public Object get(int index) {
      return rows.decode(rows.address(index), type, coders.get().decoder);
    }

    @Override
    public int size() {
      return rows.size();
    }
  }

  private final class RowMap extends AbstractMap<@Nullable Object, Object> {
    private final CodersByThread coders = new CodersByThread();
    private final DataType type;
    private final DataType.Field key;

    RowMap(DataType type, DataType.Field key) {
      this.type = type;
      this.key = key;
    }

    @Override
    public @Nullable Object get(@Nullable Object wanted) {
      long address = find(wanted);
      return address == 0 ? null : rows.decode(address, type, coders.get().decoder);
    }

    @Override
    public boolean containsKey(@Nullable Object wanted) {
      return find(wanted) != 0;
    }

    private long find(@Nullable Object wanted) {
      return wanted == null || key.type.isInstance(wanted)
          ? rows.find(encode(key, wanted, coders.get().encoder))
          : 0;
    }

    @Override
    public Set<Entry<@Nullable Object, Object>> entrySet() {
      return new AbstractSet<Entry<@Nullable Object, Object>>() {
        @Override
        public Iterator<Entry<@Nullable Object, Object>> iterator() {
          return new RowList(type)
              .stream()
                  .<Entry<@Nullable Object, Object>>map(
                      row ->
                          new SimpleImmutableEntry<@Nullable Object, Object>(
                              type.get(row, key), row))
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
