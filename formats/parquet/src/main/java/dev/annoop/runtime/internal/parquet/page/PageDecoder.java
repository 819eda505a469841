package dev.annoop.runtime.internal.parquet.page;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.spi.Streams;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.parquet.CorruptDeltaByteArrays;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.column.values.RequiresPreviousReader;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.io.ParquetDecodingException;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** Decodes one column chunk's pages in turn: their levels, and their values or dictionary ids. */
final class PageDecoder {
  /** One kind of a page's levels. */
  interface Levels {
    void read(int[] target, int from, int count);

    /** Passes over so many levels and returns true, if it is plain that all are this one. */
    default boolean skipRun(int level, int count) {
      return false;
    }
  }

  /** The levels of a column that can have no other than 0. */
  private static final Levels ZEROS =
      new Levels() {
        @Override
        public void read(int[] target, int from, int count) {
          Arrays.fill(target, from, from + count, 0);
        }

        @Override
        public boolean skipRun(int level, int count) {
          return true;
        }
      };

  Levels repetitions = ZEROS;
  Levels definitions = ZEROS;

  /** The number in its row group of the page's first row, where only some pages are read. */
  long firstRow;

  private final ColumnDescriptor column;
  private final PageReader pages;
  private final String createdBy;
  private final StoredValues dictionary;

  // A page has one of these.
  private @Nullable PackedInts ids;
  private @Nullable ByteBuffer plain;
  private @Nullable ValuesReader encoded;

  PageDecoder(ColumnDescriptor column, PageReader pages, String createdBy) throws IOException {
    this.column = column;
    this.pages = pages;
    this.createdBy = createdBy;
    dictionary = new StoredValues(column.getPrimitiveType());
    DictionaryPage page = pages.readDictionaryPage();
    if (page != null) {
      // The next page may be decompressed into the same array.
      ByteBuffer own = copyOf(page.getBytes().toInputStream());
      if (isBoolean()) {
        dictionary.read(libraryReader(Encoding.PLAIN, own, 0), page.getDictionarySize());
      } else {
        dictionary.readPlain(own, page.getDictionarySize());
      }
    }
  }

  private boolean isBoolean() {
    return column.getPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.BOOLEAN;
  }

  private static ByteBuffer copyOf(ByteBufferInputStream in) throws IOException {
    byte[] rest = new byte[in.available()];
    Streams.fill(in, rest, 0);
    return ByteBuffer.wrap(rest).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Starts the next page, and returns how many entries it has. The format allows empty ones. */
  int nextPage() throws IOException {
    DataPage page;
    do {
      page = requireNonNull(pages.readPage(), "A column has too few pages");
    } while (page.getValueCount() == 0);
    int entries = page.getValueCount();
    if (entries < 0) {
      throw cutShort();
    }
    firstRow = page.getFirstRowIndex().orElse(0L);
    if (page instanceof DataPageV1) {
      DataPageV1 first = (DataPageV1) page;
      ByteBufferInputStream in = first.getBytes().toInputStream();
      repetitions = levels(first.getRlEncoding(), ValuesType.REPETITION_LEVEL, entries, in);
      definitions = levels(first.getDlEncoding(), ValuesType.DEFINITION_LEVEL, entries, in);
      startValues(first.getValueEncoding(), entries, in);
    } else {
      DataPageV2 second = (DataPageV2) page;
      repetitions = levels(column.getMaxRepetitionLevel(), second.getRepetitionLevels());
      definitions = levels(column.getMaxDefinitionLevel(), second.getDefinitionLevels());
      startValues(second.getDataEncoding(), entries, second.getData().toInputStream());
    }
    return entries;
  }

  private Levels levels(Encoding encoding, ValuesType kind, int entries, ByteBufferInputStream in)
      throws IOException {
    int highest =
        kind == ValuesType.REPETITION_LEVEL
            ? column.getMaxRepetitionLevel()
            : column.getMaxDefinitionLevel();
    if (highest == 0) {
      return ZEROS;
    }
    if (encoding == Encoding.RLE) {
      return levels(highest, BytesInput.from(in.slice(BytesUtils.readIntLittleEndian(in))));
    }
    ValuesReader old = encoding.getValuesReader(column, kind);
    old.initFromPage(entries, in);
    return (target, from, count) -> {
      for (int i = from; i < from + count; i++) {
        target[i] = old.readInteger();
      }
    };
  }

  private static Levels levels(int highest, BytesInput stored) throws IOException {
    return highest == 0
        ? ZEROS
        : new PackedInts(rest(stored.toInputStream()), BytesUtils.getWidthFromMaxInt(highest));
  }

  private static ByteBuffer rest(ByteBufferInputStream in) throws IOException {
    return in.slice(in.available()).slice().order(ByteOrder.LITTLE_ENDIAN);
  }

  private void startValues(Encoding encoding, int entries, ByteBufferInputStream in)
      throws IOException {
    ValuesReader previous = encoded;
    ids = null;
    plain = null;
    encoded = null;
    if (encoding.usesDictionary()) {
      // A page of nothing but nulls may have no bytes here.
      int width = Math.max(0, in.read());
      ids = new PackedInts(rest(in), width);
    } else if (encoding == Encoding.PLAIN && !isBoolean()) {
      plain = rest(in);
    } else {
      encoded = libraryReader(encoding, copyOf(in), entries);
      if (encoded instanceof RequiresPreviousReader
          && CorruptDeltaByteArrays.requiresSequentialReads(createdBy, encoding)) {
        ((RequiresPreviousReader) encoded).setPreviousReader(previous);
      }
    }
  }

  private ValuesReader libraryReader(Encoding encoding, ByteBuffer bytes, int entries)
      throws IOException {
    ValuesReader reader = encoding.getValuesReader(column, ValuesType.VALUES);
    reader.initFromPage(entries, ByteBufferInputStream.wrap(bytes));
    return reader;
  }

  /**
   * Reads the page's next values. If they are in the dictionary, it returns that and gives their
   * places there. Otherwise it fills the spare values, and returns those.
   */
  StoredValues read(int count, int[] places, StoredValues spare) {
    if (ids != null) {
      ids.read(places, 0, count);
      // An id that is negative or too great sets the highest bit.
      int last = dictionary.count - 1;
      int outside = 0;
      for (int i = 0; i < count; i++) {
        outside |= places[i] | (last - places[i]);
      }
      if (outside < 0) {
        throw new ParquetDecodingException("A page names an entry that its dictionary lacks.");
      }
      return dictionary;
    }
    if (plain != null) {
      spare.readPlain(plain, count);
    } else {
      spare.read(requireNonNull(encoded), count);
    }
    return spare;
  }

  static ParquetDecodingException cutShort() {
    return new ParquetDecodingException("A page ends before its values do.");
  }
}
