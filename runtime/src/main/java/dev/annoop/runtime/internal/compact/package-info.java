/**
 * Merges the small files of a folder in place, by a job that copies their rows as they are stored.
 */
package dev.annoop.runtime.internal.compact;
