package dev.annoop.runtime.internal.parquet.read;

import static java.util.Objects.requireNonNull;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.DOUBLE;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;

import dev.annoop.runtime.internal.parquet.page.PackedInts;
import dev.annoop.runtime.internal.spi.row.Converter;
import dev.annoop.runtime.rows.FieldReader;
import java.io.IOException;
import org.apache.parquet.CorruptDeltaByteArrays;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Dictionary;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.column.values.RequiresPreviousReader;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.io.ParquetDecodingException;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/**
 * A scalar column at the top of a file, decoded a batch at a time. Each entry of its dictionary is
 * converted once, and the rows share the result.
 */
final class FlatColumn extends FieldReader {
  static final int BATCH = 512;

  /** The place in the batch of the row that is being built. */
  static final class Cursor {
    int row;
  }

  private final ColumnDescriptor column;
  private final PrimitiveTypeName physical;
  private final Converter field;
  final Scalars scalars;
  private final Cursor cursor;
  private final String createdBy;
  private final @Nullable Object ofNull;

  /** Whether the stored numbers are the values of a primitive field. */
  private final boolean primitive;

  // The row group.
  private @Nullable PageReader pages;
  private @Nullable Dictionary dictionary;

  /** The dictionary as the field takes it, and then what a null gives. */
  private @Nullable Object[] entries = {};

  // The page. It has either ids or values.
  private int left;
  private long firstRow;
  private @Nullable PackedInts levels;
  private @Nullable ValuesReader oldLevels;
  private @Nullable PackedInts ids;
  private @Nullable ValuesReader values;

  // The batch. Each row has a number, or a place among the objects. A double is kept as its bits.
  private final int[] present = new int[BATCH];
  private final int[] places = new int[BATCH];
  private final long[] numbers;
  private @Nullable Object[] objects = {};
  private boolean unboxed;

  FlatColumn(
      ColumnDescriptor column,
      Converter field,
      DeclaredTypes declared,
      Cursor cursor,
      String createdBy) {
    this.column = column;
    this.physical = column.getPrimitiveType().getPrimitiveTypeName();
    this.field = field;
    this.scalars = new Scalars(column.getPrimitiveType(), field.type, declared);
    this.cursor = cursor;
    this.createdBy = createdBy;
    this.ofNull = field.fitOrFault(null);
    Class<?> wanted = field.type.javaClass;
    primitive =
        scalars.isPlainNumber()
            && (physical == DOUBLE
                ? wanted == double.class
                : wanted == long.class || (wanted == int.class && physical == INT32));
    numbers = new long[primitive ? BATCH : 0];
  }

  void startGroup(PageReadStore group) throws IOException {
    pages = group.getPageReader(column);
    DictionaryPage page = pages.readDictionaryPage();
    dictionary = page == null ? null : page.getEncoding().initDictionary(column, page);
    entries = new Object[0];
    left = 0;
    values = null;
  }

  /** How many rows the next batch can have. It ends with the page, which bounds its memory. */
  int available() throws IOException {
    if (left == 0) {
      DataPage page =
          requireNonNull(requireNonNull(pages).readPage(), "A column has too few pages");
      left = page.getValueCount();
      firstRow = page.getFirstRowIndex().orElse(0L);
      if (page instanceof DataPageV1) {
        start((DataPageV1) page);
      } else {
        start((DataPageV2) page);
      }
    }
    return Math.min(left, BATCH);
  }

  private boolean isOptional() {
    return column.getMaxDefinitionLevel() > 0;
  }

  private void start(DataPageV1 page) throws IOException {
    ByteBufferInputStream in = page.getBytes().toInputStream();
    levels =
        isOptional() && page.getDlEncoding() == Encoding.RLE
            ? new PackedInts(in.slice(BytesUtils.readIntLittleEndian(in)), 1)
            : null;
    oldLevels =
        isOptional() && levels == null
            ? page.getDlEncoding().getValuesReader(column, ValuesType.DEFINITION_LEVEL)
            : null;
    if (oldLevels != null) {
      oldLevels.initFromPage(left, in);
    }
    startValues(page.getValueEncoding(), in);
  }

  private void start(DataPageV2 page) throws IOException {
    ByteBufferInputStream in = page.getDefinitionLevels().toInputStream();
    levels = isOptional() ? new PackedInts(in.slice(in.available()), 1) : null;
    oldLevels = null;
    startValues(page.getDataEncoding(), page.getData().toInputStream());
  }

  private void startValues(Encoding encoding, ByteBufferInputStream in) throws IOException {
    ValuesReader previous = values;
    values = encoding.usesDictionary() ? null : encoding.getValuesReader(column, ValuesType.VALUES);
    ids = null;
    if (values == null) {
      // A page of nothing but nulls may have no bytes here.
      int width = Math.max(0, in.read());
      ids = new PackedInts(in.slice(in.available()), width);
      return;
    }
    values.initFromPage(left, in);
    if (values instanceof RequiresPreviousReader
        && CorruptDeltaByteArrays.requiresSequentialReads(createdBy, encoding)) {
      ((RequiresPreviousReader) values).setPreviousReader(previous);
    }
  }

  /**
   * Goes to a row of the group, where only some pages are read and the first may start before it.
   */
  void startAt(long row) throws IOException {
    available();
    for (long before = row - firstRow; before > 0; ) {
      int count = (int) Math.min(before, available());
      skip(count);
      before -= count;
    }
  }

  void skip(int count) {
    int stored = advance(count);
    if (values != null && stored > 0) {
      values.skip(stored);
    }
  }

  /** Reads the levels and ids of so many rows, and returns how many have a value. */
  private int advance(int count) {
    left -= count;
    int stored = readLevels(count);
    if (ids != null) {
      ids.read(places, stored);
    }
    return stored;
  }

  void load(int count) {
    int stored = advance(count);
    unboxed = primitive && stored == count;
    if (unboxed) {
      loadNumbers(count);
      return;
    }
    objects = values == null ? entries() : convert(values, stored);
    for (int i = 0; values == null && i < stored; i++) {
      if (places[i] >= objects.length - 1) {
        throw new ParquetDecodingException("A page names an entry that its dictionary lacks.");
      }
    }
    for (int row = count - 1, value = stored - 1; value < row; row--) {
      places[row] = present[row] == 0 ? objects.length - 1 : places[value--];
    }
  }

  private @Nullable Object[] convert(ValuesReader page, int count) {
    // A new array is young, which makes each store to it cheap for the garbage collector.
    @Nullable Object[] batch = new Object[count + 1];
    for (int i = 0; i < count; i++) {
      batch[i] = field.fitOrFault(scalars.next(page));
      places[i] = i;
    }
    batch[count] = ofNull;
    return batch;
  }

  private int readLevels(int count) {
    if (!isOptional()) {
      return count;
    }
    if (levels != null) {
      levels.read(present, count);
    }
    for (int i = 0; oldLevels != null && i < count; i++) {
      present[i] = oldLevels.readInteger();
    }
    int stored = 0;
    for (int i = 0; i < count; i++) {
      stored += present[i] & 1;
    }
    return stored;
  }

  private @Nullable Object[] entries() {
    if (entries.length == 0) {
      @Nullable Object[] all = new Object[dictionary == null ? 1 : dictionary.getMaxId() + 2];
      for (int id = 0; dictionary != null && id < all.length - 1; id++) {
        all[id] = field.fitOrFault(scalars.entry(dictionary, id));
      }
      all[all.length - 1] = ofNull;
      entries = all;
    }
    return entries;
  }

  private void loadNumbers(int count) {
    ValuesReader plain = values;
    if (plain != null) {
      for (int i = 0; i < count; i++) {
        if (physical == DOUBLE) {
          numbers[i] = Double.doubleToRawLongBits(plain.readDouble());
        } else {
          numbers[i] = physical == INT64 ? plain.readLong() : plain.readInteger();
        }
      }
      return;
    }
    Dictionary known = requireNonNull(dictionary);
    for (int i = 0; i < count; i++) {
      int id = places[i];
      if (physical == DOUBLE) {
        numbers[i] = Double.doubleToRawLongBits(known.decodeToDouble(id));
      } else {
        numbers[i] = physical == INT64 ? known.decodeToLong(id) : known.decodeToInt(id);
      }
    }
  }

  @Override
  public @Nullable Object read() throws IOException {
    Object value = objects[places[cursor.row]];
    return value instanceof Converter.Fault ? field.fit(value) : Scalars.unshared(value);
  }

  @Override
  public long readLong() throws IOException {
    return unboxed ? numbers[cursor.row] : super.readLong();
  }

  @Override
  public double readDouble() throws IOException {
    return unboxed ? Double.longBitsToDouble(numbers[cursor.row]) : super.readDouble();
  }
}
