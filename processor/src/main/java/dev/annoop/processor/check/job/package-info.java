/** Checks a whole job or workflow, and makes its model. */
package dev.annoop.processor.check.job;
