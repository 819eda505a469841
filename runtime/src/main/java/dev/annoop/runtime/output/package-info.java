/** Text output formats, and the output folder. */
package dev.annoop.runtime.output;
