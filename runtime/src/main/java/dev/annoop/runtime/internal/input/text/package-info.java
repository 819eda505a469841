/** Finds lines in bytes, and decodes them strictly. */
package dev.annoop.runtime.internal.input.text;
