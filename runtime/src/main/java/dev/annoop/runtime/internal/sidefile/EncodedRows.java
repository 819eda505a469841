package dev.annoop.runtime.internal.sidefile;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.spi.Bytes;
import dev.annoop.runtime.internal.spi.KeyTable;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.OrderedDecoder;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Encoded rows in order, with an index of their keys. Keys and rows lie side by side in a few large
 * arrays, so that a lookup misses the CPU's cache once or twice, where a {@code HashMap} would five
 * times.
 */
final class EncodedRows {
  /** An entry's address is the number of its page, and then this many bits of offset. */
  private static final int OFFSET_BITS = 18;

  private static final int PAGE_SIZE = 1 << OFFSET_BITS;

  /** A slot has some bits of the key's hash above an address of this many. */
  private static final int ADDRESS_BITS = 40;

  private static final long ADDRESS = (1L << ADDRESS_BITS) - 1;

  /** Before an entry's key and row stand their lengths. */
  private static final int HEADER = 2 * Integer.BYTES;

  private Bytes[] pages = {new Bytes()};
  private int lastPage;

  /** Each is that of an entry's key, and so is never 0. */
  private long[] addresses = new long[16];

  private int count;
  private long[] slots = new long[16];

  /** Returns false if a row has that key already. A row with an empty key is not indexed. */
  boolean add(Bytes key, Bytes row) {
    if (key.length > 0 && find(key) != 0) {
      return false;
    }
    Bytes page = pageFor(HEADER + key.length + row.length);
    page.writeInt(key.length);
    page.writeInt(row.length);
    addresses = count < addresses.length ? addresses : Arrays.copyOf(addresses, 2 * count);
    addresses[count++] = ((long) lastPage << OFFSET_BITS) | page.length;
    page.write(key.array, 0, key.length);
    page.write(row.array, 0, row.length);
    if (key.length > 0 && count > slots.length / 5 * 4) {
      slots = new long[2 * slots.length];
      IntStream.range(0, count).forEach(this::index);
    } else if (key.length > 0) {
      index(count - 1);
    }
    return true;
  }

  /** A page passes its size by at most its last entry, so that it has no unused room. */
  private Bytes pageFor(int length) {
    if (pages[lastPage].length + HEADER >= PAGE_SIZE) {
      pages[lastPage].resize(pages[lastPage].length);
      pages = ++lastPage < pages.length ? pages : Arrays.copyOf(pages, 2 * lastPage);
      pages[lastPage] = new Bytes();
    }
    pages[lastPage].reserve(length);
    return pages[lastPage];
  }

  private Bytes page(long address) {
    return pages[(int) (address >>> OFFSET_BITS)];
  }

  private static int offset(long address) {
    return (int) address & (PAGE_SIZE - 1);
  }

  private static int keyLength(Bytes page, int key) {
    return page.intAt(key - HEADER);
  }

  private static long tag(int hash) {
    return (long) (hash >>> Byte.SIZE) << ADDRESS_BITS;
  }

  private void index(int number) {
    long address = addresses[number];
    Bytes page = page(address);
    int hash = KeyTable.hash(0, page, offset(address), keyLength(page, offset(address)));
    int place = hash & (slots.length - 1);
    while (slots[place] != 0) {
      place = (place + 1) & (slots.length - 1);
    }
    slots[place] = tag(hash) | address;
  }

  /** Returns the address of the key's entry, or 0. */
  long find(Bytes key) {
    int hash = KeyTable.hash(0, key, 0, key.length);
    int mask = slots.length - 1;
    for (int place = hash & mask; slots[place] != 0; place = (place + 1) & mask) {
      long address = slots[place] ^ tag(hash);
      if ((address & ~ADDRESS) == 0
          && keyLength(page(address), offset(address)) == key.length
          && KeyTable.areEqual(page(address), offset(address), key, 0, key.length)) {
        return address;
      }
    }
    return 0;
  }

  long address(int index) {
    if (index >= count) {
      throw new IndexOutOfBoundsException("There is no row " + index + " among " + count + ".");
    }
    return addresses[index];
  }

  int size() {
    return count;
  }

  Object decode(long address, DataType type, OrderedDecoder decoder) {
    Bytes page = page(address);
    int key = offset(address);
    int row = key + keyLength(page, key);
    return requireNonNull(
        decoder.read(type, page.array, row, row + page.intAt(key - Integer.BYTES)));
  }
}
