/** Opens the bytes that one piece of a file owns, wherever the file is stored. */
package dev.annoop.runtime.internal.input.bytes;
