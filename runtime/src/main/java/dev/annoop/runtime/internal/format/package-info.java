/** Rows in files: which format reads a file, the text formats, and partition folders. */
package dev.annoop.runtime.internal.format;
