/** Loads the files that {@code @CacheFile} fields get, within a share of the heap. */
package dev.annoop.runtime.internal.sidefile;
