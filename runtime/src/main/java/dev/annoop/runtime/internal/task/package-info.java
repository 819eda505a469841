/** The state of a job, and of each of its tasks, in the process that runs them. */
package dev.annoop.runtime.internal.task;
