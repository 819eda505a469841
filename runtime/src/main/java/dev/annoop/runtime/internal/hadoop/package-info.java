/**
 * Adapts Hadoop to Annoop: its files, its serialisation, its older API, and every use of its
 * private parts.
 */
package dev.annoop.runtime.internal.hadoop;
