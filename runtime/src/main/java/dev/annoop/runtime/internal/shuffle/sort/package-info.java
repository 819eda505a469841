/** Sorts records by their bytes, and stores and merges sorted runs. */
package dev.annoop.runtime.internal.shuffle.sort;
