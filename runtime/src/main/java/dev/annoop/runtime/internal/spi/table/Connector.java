package dev.annoop.runtime.internal.spi.table;

import dev.annoop.runtime.internal.spi.sink.OutputMode;
import dev.annoop.runtime.internal.spi.sink.Sink;
import dev.annoop.runtime.internal.spi.source.Query;
import dev.annoop.runtime.internal.spi.source.Source;
import java.io.IOException;
import java.util.Optional;
import java.util.ServiceLoader;
import org.apache.hadoop.conf.Configuration;

/**
 * A place that keeps rows other than in a folder tree, named by locations such as {@code
 * SCHEME:name}. {@link ServiceLoader} finds it in the job's jar.
 */
public interface Connector {
  /** The connector of a location, or empty for a path. */
  static Optional<Connector> of(String location, Configuration conf) {
    int colon = location.indexOf(':');
    // Most runs name only plain paths, and so never search the class path.
    if (colon > 0) {
      for (Connector connector : ServiceLoader.load(Connector.class, conf.getClassLoader())) {
        if (connector.scheme().equals(location.substring(0, colon))) {
          return Optional.of(connector);
        }
      }
    }
    return Optional.empty();
  }

  /** What its locations have before their first colon. */
  String scheme();

  /** The source of a mapper's rows. It learns its locations when it plans. */
  Source source(Query query, Configuration conf) throws IOException;

  /** Opens an output on the client, and writes nothing yet. */
  Sink sink(String location, OutputMode mode, Configuration conf) throws IOException;
}
