/** The classes that Hadoop runs in place of the user's, in real tasks and in the sampler. */
package dev.annoop.runtime.internal.task;
