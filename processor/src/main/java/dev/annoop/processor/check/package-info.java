/** What all checks share: the job or workflow under analysis, and its classes and attributes. */
package dev.annoop.processor.check;
