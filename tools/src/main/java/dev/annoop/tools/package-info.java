/** Commands that work on any table, with no record to write for it. */
package dev.annoop.tools;
