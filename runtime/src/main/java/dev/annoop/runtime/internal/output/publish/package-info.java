/** Moves a complete result into its folder, and mends a folder after a crash. */
package dev.annoop.runtime.internal.output.publish;
