/** The files in which records wait between one step of a run and the next. */
package dev.annoop.runtime.internal.steps;
