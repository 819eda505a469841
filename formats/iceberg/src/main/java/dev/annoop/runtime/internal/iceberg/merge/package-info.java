/** Merges a run's rows into a table by their keys, in a job in which both meet. */
package dev.annoop.runtime.internal.iceberg.merge;
