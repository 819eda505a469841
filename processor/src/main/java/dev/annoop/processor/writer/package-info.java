/** Writes the drivers, the codecs of rows and the other generated sources. */
package dev.annoop.processor.writer;
