package dev.annoop.runtime.internal.parquet.page;

import dev.annoop.runtime.internal.spi.Bytes;
import dev.annoop.runtime.internal.spi.KeyTable;
import java.util.Arrays;

/** The dictionary of a column chunk that is being written. */
final class PageDictionary {
  /** The entries in their plain encoding, in the order of their ids. */
  final Bytes entries = new Bytes();

  int count;

  /** The values of the last page, each once, which is enough for its statistics. */
  final Bytes distinct = new Bytes();

  private final int mostBytes;
  private final KeyTable texts = new KeyTable();

  // Numbers have a table of their own, which is several times as quick. An id there is one too
  // high, so that 0 marks a free slot.
  private long[] numbers = new long[64];
  private int[] numberIds = new int[numbers.length];

  /** For each entry, the last page that had it. */
  private int[] pages = new int[32];

  private int page;

  PageDictionary(int mostBytes) {
    this.mostBytes = mostBytes;
  }

  /**
   * Finds the ids of a page's values. Returns false if the dictionary would grow too large.
   *
   * @param width the bytes of each value, or 0 if each starts with its length
   */
  boolean encode(Bytes plain, int width, int[] ids) {
    page++;
    distinct.length = 0;
    for (int i = 0, at = 0, length; i < ids.length; i++, at += length) {
      length = width > 0 ? width : Integer.BYTES + Integer.reverseBytes(plain.intAt(at));
      if (length > mostBytes) {
        return false;
      }
      int id =
          width == Long.BYTES || width == Integer.BYTES
              ? idOf(width == Long.BYTES ? plain.longAt(at) : plain.intAt(at))
              : texts.numberOf(KeyTable.hash(0, plain, at, length), 0, plain, at, length);
      if (id == count && !add(plain, at, length)) {
        return false;
      }
      if (pages[id] != page) {
        pages[id] = page;
        distinct.write(plain.array, at, length);
      }
      ids[i] = id;
    }
    return true;
  }

  private boolean add(Bytes plain, int at, int length) {
    entries.write(plain.array, at, length);
    pages = ++count < pages.length ? pages : Arrays.copyOf(pages, 2 * count);
    return entries.length <= mostBytes;
  }

  private int idOf(long number) {
    int place = placeOf(number);
    if (numberIds[place] != 0) {
      return numberIds[place] - 1;
    }
    numbers[place] = number;
    numberIds[place] = count + 1;
    if (2 * count > numbers.length) {
      grow();
    }
    return count;
  }

  /** The number's slot, or the free one that it would take. */
  private int placeOf(long number) {
    int mask = numbers.length - 1;
    int place =
        (int)
            (((number ^ (number >>> 32)) * 0x9E3779B97F4A7C15L)
                >>> Long.numberOfLeadingZeros(mask));
    while (numberIds[place] != 0 && numbers[place] != number) {
      place = (place + 1) & mask;
    }
    return place;
  }

  private void grow() {
    long[] oldNumbers = numbers;
    int[] oldIds = numberIds;
    numbers = new long[2 * oldNumbers.length];
    numberIds = new int[numbers.length];
    for (int i = 0; i < oldIds.length; i++) {
      if (oldIds[i] != 0) {
        int place = placeOf(oldNumbers[i]);
        numbers[place] = oldNumbers[i];
        numberIds[place] = oldIds[i];
      }
    }
  }
}
