/** Writes a table's files in tasks, and commits them on the client. */
package dev.annoop.runtime.internal.iceberg.write;
