/** What earlier runs onto an output have read, by which {@code --only-new} finds the rest. */
package dev.annoop.runtime.internal.checkpoint;
