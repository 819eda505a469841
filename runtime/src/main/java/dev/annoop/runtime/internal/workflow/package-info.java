/** Runs a workflow's method and each of its steps, and keeps finished steps for a later try. */
package dev.annoop.runtime.internal.workflow;
