package dev.annoop.processor.library;

import dev.annoop.Column;
import dev.annoop.Descending;
import dev.annoop.Row;
import java.math.BigDecimal;

/** A row in a jar that was compiled without the processor. */
@Row
public class Priced {
  public String name;

  @Column(name = "unit price", scale = 2)
  @Descending
  public BigDecimal price;
}
