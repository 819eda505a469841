/** Counts and lists the bad files and records that a job passes over. */
package dev.annoop.runtime.internal.input.skip;
