package dev.annoop.examples.rows;

import dev.annoop.Row;
import dev.annoop.aggregate.Count;
import dev.annoop.aggregate.CountDistinct;
import dev.annoop.aggregate.Sum;
import java.math.BigDecimal;
import java.time.LocalDate;

@Row
record BestDay(
    String country,
    LocalDate day,
    @Count long sales,
    @Sum("amount") BigDecimal revenue,
    @CountDistinct("user") long buyers) {}
