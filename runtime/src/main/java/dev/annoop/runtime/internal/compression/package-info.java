/** Compresses and decompresses files, and unpacks archives. */
package dev.annoop.runtime.internal.compression;
