/** Running jobs: a job jar's main class, and what a run gives back to Java. */
package dev.annoop.runtime;
