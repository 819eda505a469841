/** The classes that Hadoop runs in place of the user's mapper, combiner and reducer. */
package dev.annoop.runtime.internal.task;
