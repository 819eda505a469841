package dev.annoop.runtime.internal.parquet.page;

import dev.annoop.runtime.internal.spi.Bytes;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Gathers one column's values into pages, for the library to compress and index. Values are only
 * appended as they come. The dictionary and the statistics take a page at a time, while it is in
 * the CPU's cache. The library's own column writer makes objects for each value.
 */
public final class ChunkWriter {
  private final ColumnDescriptor column;
  private final PrimitiveTypeName physical;
  private final PageWriter pages;
  private final int pageSize;

  private final int defined;
  private final boolean repeats;

  private final PageDictionary dictionary;
  private boolean usesDictionary;

  // How much of the dictionary the written pages need.
  private int entriesUsed;
  private int bytesUsed;

  // The page. A boolean takes a byte here, and definitions are kept only from the first null on.
  private final Bytes plain = new Bytes();
  private int[] definitions = {};
  private int[] repetitions = {};
  private int count;
  private int nulls;
  private int rows;

  public ChunkWriter(ColumnDescriptor column, PageWriter pages, int pageSize, int dictionarySize) {
    this.column = column;
    this.physical = column.getPrimitiveType().getPrimitiveTypeName();
    this.pages = pages;
    this.pageSize = pageSize;
    this.dictionary = new PageDictionary(dictionarySize);
    this.defined = column.getMaxDefinitionLevel();
    this.repeats = column.getMaxRepetitionLevel() > 0;
    // The first version of the format has no dictionary for these.
    this.usesDictionary =
        physical != PrimitiveTypeName.BOOLEAN && physical != PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
  }

  /** Adds a null at this column's own level. */
  public void addNull(int repetition) throws IOException {
    addLevels(repetition, defined - 1);
  }

  public void addLevels(int repetition, int definition) throws IOException {
    if (repetition == 0) {
      if (rows == ParquetProperties.DEFAULT_PAGE_ROW_COUNT_LIMIT || pageBytes() >= pageSize) {
        writePage();
      }
      rows++;
    }
    if (repeats || nulls > 0 || definition != defined) {
      keepLevels(repetition, definition);
    }
    count++;
  }

  private void keepLevels(int repetition, int definition) {
    if (count >= definitions.length) {
      definitions = Arrays.copyOf(definitions, 2 * count + 16);
      repetitions = Arrays.copyOf(repetitions, repeats ? definitions.length : 0);
    }
    if (repeats) {
      repetitions[count] = repetition;
    }
    if (definition != defined && nulls++ == 0) {
      Arrays.fill(definitions, 0, count, defined);
    }
    definitions[count] = definition;
  }

  /** Adds so many of a number's bytes, from the highest. */
  public void addFixed(int repetition, long bytes, int length) throws IOException {
    addLevels(repetition, defined);
    plain.writeHighBytes(bytes, length);
  }

  public void addBytes(int repetition, byte[] bytes, int from, int length) throws IOException {
    addLevels(repetition, defined);
    if (physical == PrimitiveTypeName.BINARY) {
      plain.writeInt(Integer.reverseBytes(length));
    }
    plain.write(bytes, from, length);
  }

  /** Adds a value of another file's column of the same type. */
  void add(int repetition, StoredValues values, int place) throws IOException {
    if (values.areBytes()) {
      addBytes(repetition, values.bytes, values.starts[place], values.lengths[place]);
    } else if (physical == PrimitiveTypeName.BOOLEAN) {
      addBoolean(repetition, values.numbers[place] != 0);
    } else {
      boolean narrow = physical == PrimitiveTypeName.INT32 || physical == PrimitiveTypeName.FLOAT;
      addFixed(
          repetition,
          Long.reverseBytes(values.numbers[place]),
          narrow ? Integer.BYTES : Long.BYTES);
    }
  }

  public void addText(int repetition, String text) throws IOException {
    addLevels(repetition, defined);
    int start = plain.length;
    plain.writeInt(0);
    plain.writeUtf8(text);
    setLength(plain, start);
  }

  /** Fills in the length of all that follows it. */
  private static void setLength(Bytes bytes, int at) {
    bytes.setInt(at, Integer.reverseBytes(bytes.length - at - Integer.BYTES));
  }

  public void addBoolean(int repetition, boolean value) throws IOException {
    addLevels(repetition, defined);
    plain.write(value ? 1 : 0);
  }

  private long pageBytes() {
    return plain.length + (long) Integer.BYTES * count;
  }

  /** About what the column holds in memory, in written pages and in the open one. */
  public long size() {
    return pages.getMemSize() + pageBytes();
  }

  @SuppressWarnings("deprecation") // Older readers know no other name for a dictionary's encoding.
  private void writePage() throws IOException {
    Bytes page = new Bytes();
    writeLevels(repetitions, column.getMaxRepetitionLevel(), page);
    writeLevels(nulls > 0 ? definitions : null, defined, page);
    boolean asIds = usesDictionary && count > nulls && writeIds(count - nulls, page);
    // The statistics of floats also count each NaN.
    boolean floats = physical == PrimitiveTypeName.FLOAT || physical == PrimitiveTypeName.DOUBLE;
    Statistics<?> statistics =
        PageStatistics.of(
            column.getPrimitiveType(), asIds && !floats ? dictionary.distinct : plain);
    statistics.incrementNumNulls(nulls);
    if (physical == PrimitiveTypeName.BOOLEAN) {
      IntPacker.pack(
          IntStream.range(0, plain.length).map(i -> plain.array[i]).toArray(),
          0,
          plain.length,
          1,
          page);
    }
    int plainLength = asIds || physical == PrimitiveTypeName.BOOLEAN ? 0 : plain.length;
    pages.writePage(
        BytesInput.concat(
            BytesInput.from(page.array, 0, page.length),
            BytesInput.from(plain.array, 0, plainLength)),
        count,
        rows,
        statistics,
        Encoding.RLE,
        Encoding.RLE,
        asIds ? Encoding.PLAIN_DICTIONARY : Encoding.PLAIN);
    plain.length = count = nulls = rows = 0;
  }

  /** The levels are null if all of them are the highest. */
  private void writeLevels(int @Nullable [] levels, int highest, Bytes page) {
    if (highest > 0) {
      int start = page.length;
      page.writeInt(0);
      int width = BytesUtils.getWidthFromMaxInt(highest);
      if (levels == null) {
        IntPacker.writeRun(highest, count, width, page);
      } else {
        IntPacker.write(levels, count, width, page);
      }
      setLength(page, start);
    }
  }

  /**
   * Returns false, and ends the dictionary's use, if it grows too large or the first page shows no
   * gain.
   */
  private boolean writeIds(int values, Bytes page) {
    int[] ids = new int[values];
    boolean fits =
        dictionary.encode(
            plain, physical == PrimitiveTypeName.BINARY ? 0 : plain.length / values, ids);
    int width = BytesUtils.getWidthFromMaxInt(Math.max(1, dictionary.count - 1));
    usesDictionary =
        fits
            && (entriesUsed > 0
                || dictionary.entries.length + (long) values * width / Byte.SIZE < plain.length);
    if (usesDictionary) {
      page.write(width);
      IntPacker.write(ids, values, width, page);
      entriesUsed = dictionary.count;
      bytesUsed = dictionary.entries.length;
    }
    return usesDictionary;
  }

  /** Writes the last page, and the dictionary. */
  @SuppressWarnings("deprecation") // It has the same encoding as its pages.
  public void finish() throws IOException {
    writePage();

    if (entriesUsed > 0) {
      pages.writeDictionaryPage(
          new DictionaryPage(
              BytesInput.from(dictionary.entries.array, 0, bytesUsed),
              entriesUsed,
              Encoding.PLAIN_DICTIONARY));
    }
  }
}
