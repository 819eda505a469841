package dev.annoop.runtime.internal.iceberg.catalog;

import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.table.Services;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;

/** The catalogs and the tables that one run has named. */
public final class Catalogs implements Closeable {

  private static final String DEFAULT = "default";

  private final Map<String, NamedCatalog> catalogs = new HashMap<>();

  /** By a name that is equal for all spellings of a table's. */
  private final Map<String, NamedTable> tables = new HashMap<>();

  /** Finds where a table would be, and asks nobody yet whether it is there. */
  public NamedTable table(String location, Configuration job) throws IOException {
    String name = location.substring(location.indexOf(':') + 1);
    Configuration conf = Services.get().withLocalDisk(job);
    if (name.contains("/") || name.equals(".")) {
      return inFolder(location, Services.get().qualify(name, conf), conf);
    }
    List<String> levels = List.of(name.split("\\.", -1));
    if (levels.size() < 2 || levels.contains("")) {
      throw Refusal.of(
          "%s names no table. Write iceberg:./hits for one in a folder, or iceberg:web.hits for one"
              + " in a catalog.",
          Escapes.show(location));
    }
    boolean named = levels.size() > 2 && NamedCatalog.isConfigured(levels.get(0), conf);
    NamedCatalog catalog = catalog(named ? levels.get(0) : DEFAULT, conf);
    List<String> within = levels.subList(named ? 1 : 0, levels.size());
    String warehouse = catalog.warehouseOfFolders();
    if (warehouse != null) {
      return inFolder(
          location, Services.get().qualify(warehouse + "/" + String.join("/", within), conf), conf);
    }
    return tables.computeIfAbsent(
        catalog.name + "." + String.join(".", within),
        unused -> new NamedTable(location, catalog.home(within), catalog.secrets, conf));
  }

  private NamedCatalog catalog(String name, Configuration conf) throws IOException {
    NamedCatalog catalog = catalogs.get(name);
    if (catalog == null) {
      catalog = new NamedCatalog(name, conf);
      catalogs.put(name, catalog);
    }
    return catalog;
  }

  private NamedTable inFolder(String location, Path folder, Configuration conf) throws IOException {
    return tables.computeIfAbsent(
        Services.get().identity(folder, conf),
        unused ->
            new NamedTable(location, new FolderHome(folder, conf), new Secrets(Map.of()), conf));
  }

  @Override
  public void close() {
    catalogs.values().forEach(IOUtils::closeStream);
  }
}
