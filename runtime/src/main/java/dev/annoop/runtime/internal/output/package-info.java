/** From records to a published output: part files, partitions, side outputs and the commit. */
package dev.annoop.runtime.internal.output;
