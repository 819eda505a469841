/** Map output on its way to the reducers: combined by hash, sorted, spilled and merged. */
package dev.annoop.runtime.internal.collect;
