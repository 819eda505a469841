package dev.annoop.runtime.internal.parquet.page;

import java.util.Optional;
import java.util.PrimitiveIterator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.page.PageReader;
import org.jspecify.annotations.Nullable;

/**
 * A row group without its pages of no values. The format allows those, but the library's column
 * reader expects a value on every page.
 */
public final class FilledPages implements PageReadStore {
  private final PageReadStore group;

  public FilledPages(PageReadStore group) {
    this.group = group;
  }

  @Override
  public PageReader getPageReader(ColumnDescriptor column) {
    PageReader pages = group.getPageReader(column);
    return new PageReader() {
      @Override
      public @Nullable DataPage readPage() {
        DataPage page = pages.readPage();
        while (page != null && page.getValueCount() == 0) {
          page = pages.readPage();
        }
        return page;
      }

      @Override
      public @Nullable DictionaryPage readDictionaryPage() {
        return pages.readDictionaryPage();
      }

      @Override
      public long getTotalValueCount() {
        return pages.getTotalValueCount();
      }
    };
  }

  @Override
  public long getRowCount() {
    return group.getRowCount();
  }

  @Override
  public Optional<Long> getRowIndexOffset() {
    return group.getRowIndexOffset();
  }

  @Override
  public Optional<PrimitiveIterator.OfLong> getRowIndexes() {
    return group.getRowIndexes();
  }
}
