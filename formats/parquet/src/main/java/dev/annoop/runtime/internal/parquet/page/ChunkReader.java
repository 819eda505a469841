package dev.annoop.runtime.internal.parquet.page;

import dev.annoop.runtime.internal.spi.batch.Batch;
import java.io.IOException;
import java.util.Arrays;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.io.ParquetDecodingException;

/**
 * Reads one leaf column in batches of whole rows. An entry is a value, or a null or an empty list
 * at any depth, and has the two levels that say where it stands. The library's own reader makes
 * several calls and an object for each.
 */
public final class ChunkReader {
  /** How many repetition levels are decoded ahead, to see where rows end. */
  private static final int LOOK_AHEAD = 4096;

  public final ColumnDescriptor column;

  // The batch.
  public int entries;

  /** Filled only if the column repeats. */
  public int[] repetitions = {};

  /** Filled only if {@link #allDefined} is false. */
  public int[] definitions = {};

  public boolean allDefined;

  /** Either the dictionary, or the batch's own values in turn. */
  public StoredValues values;

  /** For each entry that has a value, its place in the dictionary. */
  public int[] ids = {};

  private final String createdBy;
  private final int defined;
  private final boolean repeats;
  private final StoredValues ofPage;
  private final StoredValues ofPages;

  @SuppressWarnings("NullAway.Init") // Each row group sets it.
  private PageDecoder pages;

  private long leftInChunk;
  private int leftInPage;
  private int[] ahead = {};
  private int aheadCount;

  public ChunkReader(ColumnDescriptor column, String createdBy) {
    this.column = column;
    this.createdBy = createdBy;
    defined = column.getMaxDefinitionLevel();
    repeats = column.getMaxRepetitionLevel() > 0;
    values = ofPage = new StoredValues(column.getPrimitiveType());
    ofPages = new StoredValues(column.getPrimitiveType());
  }

  /** Goes to a row of a group. Where only some pages are read, the first may start before it. */
  public void start(PageReadStore group, long row) throws IOException {
    PageReader reader = group.getPageReader(column);
    pages = new PageDecoder(column, reader, createdBy);
    leftInChunk = reader.getTotalValueCount();
    aheadCount = 0;
    leftInPage = pages.nextPage();
    for (long before = row - pages.firstRow; before > 0; ) {
      int count = available((int) Math.min(before, Batch.MOST_ROWS));
      load(count);
      before -= count;
    }
  }

  public boolean isSpent() {
    return leftInChunk <= 0;
  }

  public boolean hasIds() {
    return values != ofPage && values != ofPages;
  }

  /** How many of so many rows the next batch can have. It ends with the page, to bound memory. */
  public int available(int most) throws IOException {
    if (leftInPage == 0) {
      leftInPage = pages.nextPage();
    }
    if (!repeats) {
      return Math.min(leftInPage, most);
    }
    lookAhead(LOOK_AHEAD);
    int whole = aheadCount == leftInChunk ? 1 : 0;
    for (int i = 1; i < aheadCount; i++) {
      whole += startsRow(i);
    }
    return Math.max(1, Math.min(whole, most));
  }

  /** Returns 1 if an entry that lies ahead starts a row, or else 0, with no branch. */
  private int startsRow(int entry) {
    return (ahead[entry] - 1) >>> 31;
  }

  private void lookAhead(int count) {
    int wanted = Math.min(count, leftInPage);
    if (wanted > aheadCount) {
      ahead = withRoom(ahead, wanted);
      pages.repetitions.read(ahead, aheadCount, wanted - aheadCount);
      aheadCount = wanted;
    }
  }

  private static int[] withRoom(int[] array, int size) {
    return size <= array.length ? array : Arrays.copyOf(array, Math.max(size, 2 * array.length));
  }

  /** Reads so many rows, which must be available. */
  public void load(int rows) throws IOException {
    entries = 0;
    if (repeats && ahead[0] != 0) {
      throw new ParquetDecodingException("A column starts in the middle of a row.");
    }
    int count = repeats ? entriesBefore(rows) : rows;
    if (repeats && count == leftInPage && count < leftInChunk) {
      loadAcrossPages(count);
    } else {
      allDefined = pages.definitions.skipRun(defined, count);
      take(count);
    }
  }

  /** How many of the page's entries belong to the current row and so many more. */
  private int entriesBefore(int rows) {
    int started = 0;
    for (int i = 0; i < leftInPage; i++) {
      if (i == aheadCount) {
        lookAhead(i + LOOK_AHEAD);
      }
      started += startsRow(i);
      if (started > rows) {
        return i;
      }
    }
    return leftInPage;
  }

  /** A page's last row may go on in the next, so its values are copied out. */
  private void loadAcrossPages(int first) throws IOException {
    ofPages.clear();
    for (int count = first; count > 0; count = entriesBefore(0)) {
      allDefined = false;
      for (int i = 0, stored = take(count); i < stored; i++) {
        ofPages.add(values, hasIds() ? ids[i] : i);
      }
      if (leftInPage == 0 && !isSpent()) {
        leftInPage = pages.nextPage();
      }
    }
    allDefined = ofPages.count == entries;
    values = ofPages;
  }

  /** Adds the levels of the page's next entries, reads their values, and returns how many. */
  private int take(int count) {
    int end = Math.addExact(entries, count);
    if (repeats) {
      repetitions = withRoom(repetitions, end);
      System.arraycopy(ahead, 0, repetitions, entries, count);
      aheadCount -= count;
      System.arraycopy(ahead, count, ahead, 0, aheadCount);
    }
    int stored = count;
    if (!allDefined) {
      definitions = withRoom(definitions, end);
      pages.definitions.read(definitions, entries, count);
      for (int i = entries; i < end; i++) {
        stored -= (definitions[i] - defined) >>> 31;
      }
      allDefined = stored == end;
    }
    ids = withRoom(ids, count);
    values = pages.read(stored, ids, ofPage);
    entries = end;
    leftInPage -= count;
    leftInChunk -= count;
    return stored;
  }

  /** Writes the batch as it is. */
  public void copyTo(ChunkWriter out) throws IOException {
    for (int i = 0, value = 0; i < entries; i++) {
      int repetition = repeats ? repetitions[i] : 0;
      if (allDefined || definitions[i] >= defined) {
        out.add(repetition, values, hasIds() ? ids[value] : value);
        value++;
      } else {
        out.addLevels(repetition, definitions[i]);
      }
    }
  }
}
