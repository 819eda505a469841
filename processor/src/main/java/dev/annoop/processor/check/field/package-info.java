/** Checks the annotated fields and methods of a job's classes, and makes their models. */
package dev.annoop.processor.check.field;
