/**
 * Writes the statements that declare a folder to Hive, and refuses files that Hive would misread.
 */
package dev.annoop.tools.hive;
