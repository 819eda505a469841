package dev.annoop.runtime.internal.spi.table;

import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.sink.OutputMode;
import dev.annoop.runtime.internal.spi.sink.Sink;
import dev.annoop.runtime.internal.spi.source.Query;
import dev.annoop.runtime.internal.spi.source.Source;
import java.io.Closeable;
import java.io.IOException;
import java.util.ServiceLoader;
import org.apache.hadoop.conf.Configuration;

/**
 * A place that keeps rows other than in a folder tree, named by locations such as {@code
 * SCHEME:name}. {@link ServiceLoader} finds it in the job's jar. Each run has its own on the
 * client, which all of its steps share. Hadoop keys that start with {@code SCHEME.catalog.} never
 * reach a task.
 */
public interface Connector extends Closeable {

  /** What its locations have before their first colon. */
  String scheme();

  /** The source of a mapper's rows. It learns its locations when it plans. */
  Source source(Query query, Configuration conf) throws IOException;

  /** Opens an output on the client, and writes nothing yet. */
  Sink sink(String location, OutputMode mode, Configuration conf) throws IOException;

  /** Opens a table for the tools. */
  default Table table(String location, Configuration conf) throws IOException {
    throw Refusal.of("The tools cannot open %s.", location);
  }

  @Override
  default void close() throws IOException {}
}
