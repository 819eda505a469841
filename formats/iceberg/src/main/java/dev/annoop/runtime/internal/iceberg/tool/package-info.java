/** What the tools do to a table. */
package dev.annoop.runtime.internal.iceberg.tool;
