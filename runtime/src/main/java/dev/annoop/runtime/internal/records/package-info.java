/** Turns a piece into records. A new input format is one reader here. */
package dev.annoop.runtime.internal.records;
