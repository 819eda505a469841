package dev.annoop.runtime.internal.iceberg.catalog;

import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.table.Services;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.Transactions;
import org.jspecify.annotations.Nullable;

/** A table with no catalog, whose latest metadata is the file with the highest number. */
final class FolderHome implements Home {

  private static final Pattern RENAMES_ATOMICALLY = Pattern.compile("file|hdfs|s?webhdfs|viewfs");

  private static final Pattern OF_A_CATALOG =
      Pattern.compile("\\d+-.{36}(\\.gz)?\\.metadata\\.json(\\.gz)?");

  private final Path folder;
  private final Configuration conf;
  private boolean isChecked;

  FolderHome(Path folder, Configuration conf) {
    this.folder = folder;
    this.conf = conf;
  }

  @Override
  public @Nullable BaseTable load() throws IOException {
    FolderOperations operations = new FolderOperations(folder, conf);
    if (operations.current() != null) {
      checkNotMoved(operations.current().location());
      checkNotRegistered(operations.current());
      return new BaseTable(operations, folder.toString());
    }
    // The library also takes a folder that it cannot read for one with no table.
    List<String> names = namesIn(new Path(folder, FolderOperations.METADATA));
    if (names.stream().anyMatch(name -> FolderOperations.VERSION.matcher(name).matches())) {
      operations = new FolderOperations(folder, conf);
      if (operations.current() == null) {
        throw new IOException("its metadata cannot be read");
      }
      return new BaseTable(operations, folder.toString());
    }
    if (names.stream().anyMatch(OF_A_CATALOG.asMatchPredicate())) {
      throw ofACatalog();
    }
    return null;
  }

  /**
   * A table that has been registered in a catalog goes on there, and leaves its numbered files
   * behind.
   */
  private void checkNotRegistered(TableMetadata current) throws IOException {
    if (isChecked) {
      return;
    }
    Path file = new Path(current.metadataFileLocation());
    FileSystem fs = file.getFileSystem(conf);
    for (FileStatus other :
        fs.listStatus(file.getParent(), path -> OF_A_CATALOG.matcher(path.getName()).matches())) {
      if (other.getModificationTime() > fs.getFileStatus(file).getModificationTime()) {
        throw ofACatalog();
      }
    }
    isChecked = true;
  }

  private static Refusal ofACatalog() {
    return new Refusal(
        "it is the folder of a catalog's table, and only the catalog knows which of its metadata"
            + " files was committed. Name it as in iceberg:web.hits.");
  }

  private void checkNotMoved(String location) throws IOException {
    Path stated = new Path(location);
    if (!stated.equals(folder)
        && stated.toUri().getScheme() != null
        && stated.toUri().getScheme().equals(folder.toUri().getScheme())
        && !stated.getFileSystem(conf).exists(stated)) {
      throw Refusal.of(
          "it has been moved from %s, and its metadata names the files there. Move it back.",
          location);
    }
  }

  private List<String> namesIn(Path parent) throws IOException {
    try {
      return Stream.of(parent.getFileSystem(conf).listStatus(parent))
          .map(file -> file.getPath().getName())
          .toList();
    } catch (FileNotFoundException e) {
      return List.of();
    }
  }

  @Override
  public Transaction create(Schema schema, PartitionSpec spec, Map<String, String> properties) {
    return Transactions.createTableTransaction(
        folder.toString(),
        new FolderOperations(folder, conf),
        TableMetadata.newTableMetadata(schema, spec, folder.toString(), properties));
  }

  @Override
  public void checkWritable(@Nullable BaseTable table) throws IOException {
    String scheme = folder.toUri().getScheme();
    if (!RENAMES_ATOMICALLY.matcher(scheme).matches()) {
      throw Refusal.of(
          "%s has no atomic rename, so two writers could lose a commit. Put the table in a"
              + " catalog.",
          scheme);
    }
    Services files = Services.get();
    if (table == null) {
      // A run that has not committed yet leaves these two.
      for (String name : namesIn(folder)) {
        if (!name.matches("data|metadata|[_.].*") || name.equals("_SUCCESS")) {
          throw Refusal.of(
              "it is no table, and holds %s. Choose a new folder. The tool import copies a folder"
                  + " of rows into a table.",
              Escapes.show(name));
        }
      }
    } else if (!files
        .identity(folder, conf)
        .equals(files.identity(files.qualify(table.location(), conf), conf))) {
      throw Refusal.of(
          "it is a copy of the table in %s, and its metadata names the files there. If it was"
              + " moved, move it back. Otherwise copy its rows with a job, which leaves behind the"
              + " list of what --only-new has read.",
          table.location());
    }
  }

  @Override
  public String placeOfNew() {
    return folder.toString();
  }
}
