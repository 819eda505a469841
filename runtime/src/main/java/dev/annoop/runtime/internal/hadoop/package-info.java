/** Hadoop's ways of naming, creating and serialising classes, and its settings. */
package dev.annoop.runtime.internal.hadoop;
