/** Files of rows: CSV, JSON, and what a binary format's module supplies. */
package dev.annoop.runtime.internal.table;
