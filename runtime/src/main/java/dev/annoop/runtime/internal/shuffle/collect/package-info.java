/** Collects a mapper's records, combines them, and spills them in sorted runs. */
package dev.annoop.runtime.internal.shuffle.collect;
