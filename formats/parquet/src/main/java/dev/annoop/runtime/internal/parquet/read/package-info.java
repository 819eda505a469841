/** Reads a Parquet file's schema and rows, and prunes what {@code --where} rules out. */
package dev.annoop.runtime.internal.parquet.read;
