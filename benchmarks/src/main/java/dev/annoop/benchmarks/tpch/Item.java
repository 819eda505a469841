package dev.annoop.benchmarks.tpch;

import dev.annoop.Column;
import dev.annoop.Row;
import java.math.BigDecimal;
import java.time.LocalDate;

/** A row of lineitem. */
@Row
record Item(
    long orderkey,
    long partkey,
    long suppkey,
    int linenumber,
    @Column(precision = 15, scale = 2) BigDecimal quantity,
    @Column(precision = 15, scale = 2) BigDecimal extendedprice,
    @Column(precision = 15, scale = 2) BigDecimal discount,
    @Column(precision = 15, scale = 2) BigDecimal tax,
    String returnflag,
    String linestatus,
    LocalDate shipdate,
    LocalDate commitdate,
    LocalDate receiptdate,
    String shipinstruct,
    String shipmode,
    String comment) {}
