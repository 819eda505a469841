/** Cuts the listed files into pieces, and packs those into map tasks. */
package dev.annoop.runtime.internal.split;
