/** Matches a row's fields, values and conditions with a table's columns. */
package dev.annoop.runtime.internal.iceberg.schema;
