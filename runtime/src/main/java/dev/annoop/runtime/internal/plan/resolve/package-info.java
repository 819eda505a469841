/** Settles a job's settings from its options, Hadoop's keys, its annotations and the site. */
package dev.annoop.runtime.internal.plan.resolve;
