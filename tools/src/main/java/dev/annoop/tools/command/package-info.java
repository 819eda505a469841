/** The commands head, schema and compact: their options, their output and their exit codes. */
package dev.annoop.tools.command;
