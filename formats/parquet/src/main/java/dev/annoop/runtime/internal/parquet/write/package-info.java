/** Writes rows as a Parquet file, a row group at a time. */
package dev.annoop.runtime.internal.parquet.write;
