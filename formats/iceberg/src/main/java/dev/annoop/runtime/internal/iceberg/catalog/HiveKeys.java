package dev.annoop.runtime.internal.iceberg.catalog;

/**
 * Takes the place of Hive's {@code ConfVars} in the relocated library, which asks it only for the
 * names of these two keys. Hive 4 has renamed the constants, so the library would not link with its
 * client.
 */
public final class HiveKeys {
  public static final HiveKeys METASTOREURIS = new HiveKeys("hive.metastore.uris");
  public static final HiveKeys METASTOREWAREHOUSE = new HiveKeys("hive.metastore.warehouse.dir");

  public final String varname;

  private HiveKeys(String varname) {
    this.varname = varname;
  }
}
