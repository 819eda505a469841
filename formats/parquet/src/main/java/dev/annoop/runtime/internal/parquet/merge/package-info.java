/** Joins Parquet files for compaction, column by column. */
package dev.annoop.runtime.internal.parquet.merge;
