/** Paths, the local disk and scratch folders. */
package dev.annoop.runtime.internal.files;
