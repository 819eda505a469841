package dev.annoop.benchmarks.tpch;

import dev.annoop.Column;
import dev.annoop.Row;
import java.math.BigDecimal;
import java.time.LocalDate;

/** A row of orders. */
@Row
record Order(
    long orderkey,
    long custkey,
    String orderstatus,
    @Column(precision = 15, scale = 2) BigDecimal totalprice,
    LocalDate orderdate,
    String orderpriority,
    String clerk,
    int shippriority,
    String comment) {}
