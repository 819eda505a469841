package dev.annoop.runtime.internal.spi.table;

import dev.annoop.runtime.internal.spi.Refusal;
import java.io.IOException;
import java.util.ServiceLoader;
import org.apache.hadoop.conf.Configuration;

/** The tools' part of one kind of table. {@link ServiceLoader} finds it in the tools' jar. */
public interface TableTools {
  /** Opens a location with the service for its scheme, or else as a file, folder or glob. */
  static Table tableAt(String location, ReadOptions options, Configuration conf)
      throws IOException {
    TableTools folders = null;
    for (TableTools tools : ServiceLoader.load(TableTools.class, conf.getClassLoader())) {
      if (tools.scheme().isEmpty()) {
        folders = tools;
      } else if (location.startsWith(tools.scheme() + ":")) {
        return tools.open(location, options, conf);
      }
    }
    if (folders == null) {
      throw new Refusal("The tools need annoop-runtime in their jar, with its services merged.");
    }
    return folders.open(location, options, conf);
  }

  /** What its locations have before their first colon. It is empty for folders. */
  String scheme();

  Table open(String location, ReadOptions options, Configuration conf) throws IOException;
}
