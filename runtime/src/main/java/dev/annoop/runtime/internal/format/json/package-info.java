/** Reads and writes rows as JSON. */
package dev.annoop.runtime.internal.format.json;
