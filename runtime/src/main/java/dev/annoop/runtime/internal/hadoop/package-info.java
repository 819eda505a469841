/** Hadoop's keys and serialisation, and the only calls to its private parts. */
package dev.annoop.runtime.internal.hadoop;
