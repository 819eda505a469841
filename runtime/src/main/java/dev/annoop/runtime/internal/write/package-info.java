/** Turns records into the bytes of a part file. */
package dev.annoop.runtime.internal.write;
