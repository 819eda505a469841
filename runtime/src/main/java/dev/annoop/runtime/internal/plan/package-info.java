/** Settles and checks a job, and writes it into Hadoop's keys. */
package dev.annoop.runtime.internal.plan;
