/** Example jobs that need Avro or Parquet. */
package dev.annoop.examples.rows;
