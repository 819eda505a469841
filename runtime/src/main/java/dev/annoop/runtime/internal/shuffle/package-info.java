/** Names Annoop's collector, serialisation and shuffle in Hadoop's keys. */
package dev.annoop.runtime.internal.shuffle;
