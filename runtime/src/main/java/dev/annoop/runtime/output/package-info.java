/** The output format behind {@code @OutputDelimiter}. */
package dev.annoop.runtime.output;
