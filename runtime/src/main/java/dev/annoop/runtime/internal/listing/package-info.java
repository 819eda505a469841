/** Turns input arguments into a list of files. */
package dev.annoop.runtime.internal.listing;
