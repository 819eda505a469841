/** Checks one job, and makes its model. */
package dev.annoop.processor.check;
