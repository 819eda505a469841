/** Runs a plan to its result. */
package dev.annoop.runtime.internal.exec;
