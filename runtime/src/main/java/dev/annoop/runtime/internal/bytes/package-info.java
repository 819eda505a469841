/** Gives the decompressed bytes that a piece of a file owns. */
package dev.annoop.runtime.internal.bytes;
