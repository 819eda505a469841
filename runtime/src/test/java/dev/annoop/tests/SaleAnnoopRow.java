package dev.annoop.tests;

import dev.annoop.runtime.rows.RowType;

/** What the processor would generate. */
final class SaleAnnoopRow extends RowType<Sale> {
  SaleAnnoopRow() {
    super(field("day", String.class), field("item", String.class));
  }

  @Override
  public Object get(Sale row, int field) {
    return field == 0 ? row.day() : row.item();
  }

  @Override
  public Sale create(Object[] values) {
    return new Sale((String) values[0], (String) values[1]);
  }
}
