/** Gives tasks that share a JVM their own copies of the job's classes, as separate JVMs would. */
package dev.annoop.runtime.internal.isolate;
