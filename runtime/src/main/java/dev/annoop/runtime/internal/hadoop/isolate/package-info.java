/** Gives tasks that share a JVM their own copies of the user's classes. */
package dev.annoop.runtime.internal.hadoop.isolate;
