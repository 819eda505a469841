/** Plans a table's files on the client, and reads their live rows in tasks. */
package dev.annoop.runtime.internal.iceberg.read;
