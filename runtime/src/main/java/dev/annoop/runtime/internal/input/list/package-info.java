/** Finds the files that a job's arguments name. */
package dev.annoop.runtime.internal.input.list;
