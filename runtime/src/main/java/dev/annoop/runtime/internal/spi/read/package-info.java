/** Builds rows from a file's columns, and tests them against {@code --where}. */
package dev.annoop.runtime.internal.spi.read;
