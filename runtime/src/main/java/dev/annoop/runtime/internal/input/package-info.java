/** Packs an input's pieces into splits, and reads a split in a task. */
package dev.annoop.runtime.internal.input;
