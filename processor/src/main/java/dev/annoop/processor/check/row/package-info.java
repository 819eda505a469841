/** Checks rows and their columns, and that a file format can hold them. */
package dev.annoop.processor.check.row;
