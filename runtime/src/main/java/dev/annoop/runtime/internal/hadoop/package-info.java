/**
 * Adapts Hadoop to Annoop: its files, its serialisation, its older API, and its private parts. Only
 * the shuffle's plug-ins use private parts elsewhere, since they implement them.
 */
package dev.annoop.runtime.internal.hadoop;
