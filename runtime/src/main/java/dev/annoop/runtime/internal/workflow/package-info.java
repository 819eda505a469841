/** Runs a workflow's method, and each of its steps as a job. */
package dev.annoop.runtime.internal.workflow;
