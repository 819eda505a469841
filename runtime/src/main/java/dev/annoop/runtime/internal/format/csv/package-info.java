/** Reads and writes rows as delimited text. */
package dev.annoop.runtime.internal.format.csv;
