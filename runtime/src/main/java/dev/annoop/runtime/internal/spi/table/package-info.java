/** What a module implements to stand wherever a folder of rows can: in jobs, and for the tools. */
package dev.annoop.runtime.internal.spi.table;
