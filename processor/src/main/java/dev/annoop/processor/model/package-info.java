/** The checked jobs, workflows and rows, from which the sources are written. */
package dev.annoop.processor.model;
