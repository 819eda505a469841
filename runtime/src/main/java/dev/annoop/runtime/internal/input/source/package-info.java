/** The sources that read files: lines, whole files, and Hadoop's input formats. */
package dev.annoop.runtime.internal.input.source;
