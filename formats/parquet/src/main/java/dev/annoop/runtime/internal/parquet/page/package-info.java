/** Encodes, packs and compresses the pages of Parquet's columns. */
package dev.annoop.runtime.internal.parquet.page;
