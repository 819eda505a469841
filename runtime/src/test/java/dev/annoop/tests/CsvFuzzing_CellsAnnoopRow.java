package dev.annoop.tests;

import dev.annoop.runtime.rows.RowType;

/** As the processor would write it. */
public final class CsvFuzzing_CellsAnnoopRow extends RowType<CsvFuzzing.Cells> {
  public CsvFuzzing_CellsAnnoopRow() {
    super(field("a", String.class), field("b", String.class));
  }

  @Override
  public Object get(CsvFuzzing.Cells row, int field) {
    return field == 0 ? row.a() : row.b();
  }

  @Override
  public CsvFuzzing.Cells create(Object[] values) {
    return new CsvFuzzing.Cells((String) values[0], (String) values[1]);
  }
}
