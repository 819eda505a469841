/**
 * Merges the small files of a folder in place, by a job that copies their rows as they are stored.
 * That kind of job also does the work of the other tools, and of a merge.
 */
package dev.annoop.runtime.internal.compact;
