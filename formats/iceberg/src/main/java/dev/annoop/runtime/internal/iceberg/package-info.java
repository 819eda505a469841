/** Apache Iceberg's tables as a source, a sink and a table for the tools. */
package dev.annoop.runtime.internal.iceberg;
