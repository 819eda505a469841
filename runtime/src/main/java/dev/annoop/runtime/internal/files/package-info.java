/** Paths and names, and the operations on files that differ between file systems. */
package dev.annoop.runtime.internal.files;
