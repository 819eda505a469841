/** Avro as a format of rows. */
package dev.annoop.runtime.internal.avro;
