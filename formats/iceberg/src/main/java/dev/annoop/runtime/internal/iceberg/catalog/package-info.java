/** Finds a table by its name, loads it, and commits to it. */
package dev.annoop.runtime.internal.iceberg.catalog;
