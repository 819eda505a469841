/** The compile errors that Annoop reports, and the places that they point at. */
package dev.annoop.processor.diagnostics;
