/** The types of rows and of their fields, with their text and their ordered bytes. */
package dev.annoop.runtime.internal.spi.row;
