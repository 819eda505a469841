/** Decompresses files, and unpacks archives. */
package dev.annoop.runtime.internal.input.codec;
