/** The command line of a job: its options, its help, and what a run prints. */
package dev.annoop.runtime.internal.cli;
