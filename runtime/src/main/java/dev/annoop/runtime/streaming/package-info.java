/** Annoop's listing, planning and line reader for Hadoop Streaming. */
package dev.annoop.runtime.streaming;
