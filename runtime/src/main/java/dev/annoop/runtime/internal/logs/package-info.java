/** The logs that a table keeps of the input it has read and the files it has merged. */
package dev.annoop.runtime.internal.logs;
