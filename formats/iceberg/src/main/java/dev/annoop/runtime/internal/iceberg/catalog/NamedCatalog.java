package dev.annoop.runtime.internal.iceberg.catalog;

import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.table.Connectors;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchIcebergTableException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.hadoop.HadoopFileIO;
import org.apache.iceberg.hive.HiveCatalog;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.jspecify.annotations.Nullable;

/** A catalog that Hadoop's keys describe. It is contacted when a table is first loaded. */
final class NamedCatalog implements Closeable {

  private static final String HIVES_CLIENT = "org.apache.hadoop.hive.metastore.IMetaStoreClient";

  final String name;
  final Secrets secrets;

  private final Configuration conf;
  private final Map<String, String> settings = new HashMap<>();
  private final String type;
  private @Nullable Catalog catalog;

  NamedCatalog(String name, Configuration conf) throws IOException {
    this.name = name;
    this.conf = conf;
    settings.putAll(conf.getPropsWithPrefix(prefix(name)));
    // These may be kept in one of Hadoop's credential providers.
    for (String key : List.of("credential", "token", "jdbc.password")) {
      char[] secret = conf.getPassword(prefix(name) + key);
      if (secret != null) {
        settings.put(key, new String(secret));
      }
    }
    secrets = new Secrets(settings);
    type = settings.getOrDefault("type", "hive").trim().toLowerCase(Locale.ROOT);
    if (!type.matches("hive|rest|jdbc|hadoop")
        || settings.containsKey(CatalogProperties.CATALOG_IMPL)) {
      throw Refusal.of(
          "Set %stype to hive, rest, jdbc or hadoop. Annoop knows no other kind of catalog.",
          prefix(name));
    }
    if (type.matches("rest|jdbc")) {
      require(CatalogProperties.URI);
    }
    if (type.matches("jdbc|hadoop")) {
      require(CatalogProperties.WAREHOUSE_LOCATION);
    }
    if (type.equals("hive")) {
      checkHive();
    }
    // Tasks reach the files through Hadoop, so the client does too.
    settings.put(CatalogProperties.FILE_IO_IMPL, HadoopFileIO.class.getName());
  }

  private static String prefix(String name) {
    return Connectors.ICEBERG + ".catalog." + name + ".";
  }

  static boolean isConfigured(String name, Configuration conf) {
    return !conf.getPropsWithPrefix(prefix(name)).isEmpty();
  }

  private void require(String key) throws Refusal {
    if (settings.getOrDefault(key, "").isBlank()) {
      throw Refusal.of("A catalog of the type %s needs %s%s.", type, prefix(name), key);
    }
  }

  /** With no address, Hive's client would make a metastore of its own in the working folder. */
  private void checkHive() throws IOException {
    if (!settings.containsKey(CatalogProperties.URI)
        && conf.getTrimmed(HiveKeys.METASTOREURIS.varname, "").isEmpty()
        && hiveSite() == null) {
      throw Refusal.of(
          "No catalog is configured. Set %1$stype and %1$suri, or put hive-site.xml on the class"
              + " path. A table in a folder needs none, and is written as in iceberg:./hits.",
          prefix(name));
    }
    if (conf.getClassByNameOrNull(HIVES_CLIENT) == null) {
      throw Refusal.of(
          "The catalog %s is a Hive metastore, whose client comes from the cluster. Add Hive's jars"
              + " to HADOOP_CLASSPATH.",
          name);
    }
  }

  /** Hive looks in the same two places. */
  private @Nullable URL hiveSite() throws IOException {
    String folder = System.getenv("HIVE_CONF_DIR");
    File named = folder == null ? null : new File(folder, "hive-site.xml");
    return named != null && named.isFile()
        ? named.toURI().toURL()
        : conf.getResource("hive-site.xml");
  }

  /** Hive's client reads its file itself, but the library takes the warehouse from these keys. */
  private Configuration withHiveSite() throws IOException {
    Configuration own = new Configuration(conf);
    URL site = hiveSite();
    if (site != null) {
      own.addResource(site);
    }
    return own;
  }

  /** Null unless its tables are only the folders below one. */
  @Nullable String warehouseOfFolders() {
    return type.equals("hadoop") ? settings.get(CatalogProperties.WAREHOUSE_LOCATION) : null;
  }

  private Catalog catalog() throws IOException {
    if (catalog == null) {
      Catalog opened =
          switch (type) {
            case "hive" -> new HiveCatalog();
            case "jdbc" -> new JdbcCatalog();
            default -> rest(conf);
          };
      CatalogUtil.configureHadoopConf(opened, type.equals("hive") ? withHiveSite() : conf);
      opened.initialize(name, settings);
      catalog = opened;
    }
    return catalog;
  }

  /** A server may name another way to reach the files, whatever the client's settings say. */
  private static Catalog rest(Configuration conf) {
    return new RESTCatalog() {
      @Override
      protected RESTSessionCatalog newSessionCatalog(
          Function<Map<String, String>, RESTClient> clients) {
        return new RESTSessionCatalog(clients, (session, properties) -> new HadoopFileIO(conf));
      }
    };
  }

  Home home(List<String> levels) {
    TableIdentifier table = TableIdentifier.of(levels.toArray(String[]::new));
    return new Home() {
      @Override
      public @Nullable BaseTable load() throws IOException {
        try {
          if (catalog().loadTable(table) instanceof BaseTable found) {
            return found;
          }
          throw new Refusal("it is a view of a table's metadata, which Annoop does not read.");
        } catch (NoSuchIcebergTableException e) {
          throw new Refusal(
              "the catalog has it as another kind of table. Name its folder, without iceberg:.", e);
        } catch (NoSuchTableException | NoSuchNamespaceException e) {
          return null;
        }
      }

      @Override
      public Transaction create(Schema schema, PartitionSpec spec, Map<String, String> properties)
          throws IOException {
        SupportsNamespaces namespaces = (SupportsNamespaces) catalog();
        try {
          if (!namespaces.namespaceExists(table.namespace())) {
            namespaces.createNamespace(table.namespace(), new HashMap<>());
          }
        } catch (RuntimeException e) {
          // Another run may just have created it, and each kind of catalog says so in its own way.
          if (!namespaces.namespaceExists(table.namespace())) {
            throw new Refusal(
                String.format(
                    "its namespace %s is not there and cannot be created. Create it%s. %s",
                    table.namespace(),
                    settings.containsKey(CatalogProperties.WAREHOUSE_LOCATION)
                        ? ""
                        : ", or set " + prefix(name) + CatalogProperties.WAREHOUSE_LOCATION,
                    e.getMessage()),
                e);
          }
        }
        return catalog().newCreateTableTransaction(table, schema, spec, properties);
      }

      @Override
      public @Nullable String placeOfNew() throws IOException {
        SupportsNamespaces namespaces = (SupportsNamespaces) catalog();
        return namespaces.namespaceExists(table.namespace())
            ? namespaces.loadNamespaceMetadata(table.namespace()).get("location")
            : null;
      }
    };
  }

  @Override
  public void close() throws IOException {
    if (catalog instanceof Closeable open) {
      open.close();
    }
  }
}
