/** Turns the records that a task writes into files: parts, partitions and side outputs. */
package dev.annoop.runtime.internal.output.write;
