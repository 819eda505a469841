/**
 * Rows in batches of columns, as Parquet and ORC give them. Conditions and aggregates work on the
 * stored values, and an object is made only of a value that is asked for.
 */
package dev.annoop.runtime.internal.spi.batch;
