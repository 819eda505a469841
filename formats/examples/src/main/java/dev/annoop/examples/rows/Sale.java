package dev.annoop.examples.rows;

import dev.annoop.Row;
import java.math.BigDecimal;
import java.time.LocalDate;

@Row
record Sale(String country, LocalDate day, long user, BigDecimal amount) {}
