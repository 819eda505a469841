/** Infers the types of a table's columns from its files, and prints the record that reads them. */
package dev.annoop.tools.infer;
