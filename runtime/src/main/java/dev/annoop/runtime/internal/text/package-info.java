/** Charsets, escapes and sizes. */
package dev.annoop.runtime.internal.text;
