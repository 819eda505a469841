package dev.annoop.runtime.internal.spi.table;

import dev.annoop.runtime.internal.spi.Refusal;
import java.io.Closeable;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IOUtils;

/** The connectors of one run, each made when a location first names it. */
public final class Connectors implements Closeable {

  /** The scheme of the one connector that Annoop has itself. */
  public static final String ICEBERG = "iceberg";

  private static final Pattern CATALOG_KEY = Pattern.compile("(\\w+)\\.catalog\\..+");

  private final Map<String, Optional<Connector>> byScheme = new HashMap<>();

  /** Whether a location is a connector's, and so no path. */
  public static boolean names(String location, Configuration conf) throws Refusal {
    return new Connectors().of(location, conf).isPresent();
  }

  /** The connector of a location, or empty for a path. */
  public Optional<Connector> of(String location, Configuration conf) throws Refusal {
    // Most runs name only plain paths, and so never search the class path.
    String scheme = location.substring(0, Math.max(0, location.indexOf(':')));
    Optional<Connector> found = scheme.isEmpty() ? Optional.empty() : withScheme(scheme, conf);
    if (!found.isPresent() && scheme.equals(ICEBERG)) {
      throw Refusal.of(
          "%s needs Java 17, and dev.annoop:annoop-iceberg in the job's jar with its services"
              + " merged.",
          location);
    }
    return found;
  }

  private Optional<Connector> withScheme(String scheme, Configuration conf) {
    return byScheme.computeIfAbsent(scheme, unused -> load(scheme, conf));
  }

  private static Optional<Connector> load(String scheme, Configuration conf) {
    try {
      for (Connector connector : ServiceLoader.load(Connector.class, conf.getClassLoader())) {
        if (connector.scheme().equals(scheme)) {
          return Optional.of(connector);
        }
      }
    } catch (UnsupportedClassVersionError e) {
      // The tools' jar has a connector that needs a newer Java than the tools do for folders.
    }
    return Optional.empty();
  }

  /**
   * Empties the keys of catalogs, which hold their secrets, in the settings that tasks will get.
   */
  public static void hideCatalogs(Configuration job) {
    Connectors connectors = new Connectors();
    for (Map.Entry<String, String> setting : job) {
      Matcher key = CATALOG_KEY.matcher(setting.getKey());
      if (key.matches() && connectors.withScheme(key.group(1), job).isPresent()) {
        // A key that is only unset comes back when Hadoop reads its files again.
        job.set(setting.getKey(), "");
      }
    }
  }

  @Override
  public void close() {
    byScheme.values().forEach(connector -> connector.ifPresent(IOUtils::closeStream));
    byScheme.clear();
  }
}
