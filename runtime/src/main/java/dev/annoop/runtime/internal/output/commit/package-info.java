/** Gathers the files of a job's tasks into one complete result, through Hadoop's committers. */
package dev.annoop.runtime.internal.output.commit;
