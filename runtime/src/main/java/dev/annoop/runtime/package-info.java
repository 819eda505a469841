/** The launcher of a job jar. Drivers are written against {@code dev.annoop.runtime.driver}. */
package dev.annoop.runtime;
