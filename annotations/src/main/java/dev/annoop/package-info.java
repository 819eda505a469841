/** The annotations that turn a Hadoop mapper and reducer into a job. */
package dev.annoop;
