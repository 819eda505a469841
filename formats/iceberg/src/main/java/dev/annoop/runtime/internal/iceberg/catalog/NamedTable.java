package dev.annoop.runtime.internal.iceberg.catalog;

import dev.annoop.runtime.JobException;
import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.Refusal;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Transaction;
import org.jspecify.annotations.Nullable;

/** A table by its name. All steps of a run see it as it was when the first one looked. */
public final class NamedTable {

  /** The property that has the folder of which {@code import} has made the table. */
  public static final String IMPORTED_FROM = "annoop.imported-from";

  /** Some use of the library. */
  public interface Call<T> {
    T run() throws IOException;
  }

  /** The same with no result. */
  public interface Work {
    void run() throws IOException;
  }

  /** As the user has typed it. */
  public final String name;

  /** The settings with which the client reaches the table's files. */
  public final Configuration conf;

  /** Whether the run's rows may have been made from the table's. */
  public boolean isInput;

  /** How many of the run's inputs have followed it so far. A workflow's steps may each have one. */
  public int timesFollowed;

  final Home home;

  private final Secrets secrets;
  private boolean isLoaded;
  private @Nullable BaseTable seen;

  NamedTable(String name, Home home, Secrets secrets, Configuration conf) {
    this.name = name;
    this.home = home;
    this.secrets = secrets;
    this.conf = conf;
  }

  /** The table as this run sees it, or null if there is none. */
  public @Nullable BaseTable seen() throws IOException {
    if (!isLoaded) {
      seen = doing("open", () -> Optional.ofNullable(home.load())).orElse(null);
      isLoaded = true;
    }
    return seen;
  }

  public BaseTable existing() throws IOException {
    BaseTable table = seen();
    if (table == null) {
      throw Refusal.of("The table %s does not exist.", name);
    }
    return table;
  }

  /** Lets the run see all that has been committed so far, as it must after a commit of its own. */
  void refresh() {
    isLoaded = false;
  }

  public void checkWritable() throws IOException {
    BaseTable table = seen();
    change(
        () -> {
          home.checkWritable(table);
          if (table != null && table.properties().containsKey("encryption.key-id")) {
            throw new Refusal("it is encrypted, and Annoop has no keys for it.");
          }
        });
  }

  /** Starts a table that nobody sees until a {@link Commit} has ended the transaction. */
  public Transaction create(Schema schema, PartitionSpec spec, Map<String, String> properties)
      throws IOException {
    return home.create(schema, spec, properties);
  }

  /** Its location, or for a new table a folder that it will be in. Null if that is not known. */
  public @Nullable Path place() throws IOException {
    BaseTable table = seen();
    String place =
        table != null
            ? table.location()
            : doing("open", () -> Optional.ofNullable(home.placeOfNew())).orElse(null);
    return place == null ? null : path(place);
  }

  /** The full path of a location in the table's metadata. */
  public Path path(String location) throws IOException {
    Path path = new Path(location);
    return path.toUri().getScheme() == null ? path.getFileSystem(conf).makeQualified(path) : path;
  }

  public FileSystem store(Path file) throws IOException {
    return file.getFileSystem(conf);
  }

  /** Empty if there is no such folder. */
  public List<FileStatus> list(Path folder) throws IOException {
    try {
      return List.of(store(folder).listStatus(folder));
    } catch (FileNotFoundException e) {
      return List.of();
    }
  }

  /** Deletes a file or a whole folder, if it is there. */
  public void delete(Path file) throws IOException {
    delete(file, true);
  }

  /** The same for what the table's metadata calls a file. */
  public void deleteFile(Path file) throws IOException {
    delete(file, false);
  }

  private void delete(Path file, boolean recursive) throws IOException {
    if (!store(file).delete(file, recursive) && store(file).exists(file)) {
      throw new IOException(file + " cannot be deleted");
    }
  }

  /** As {@link #doing}, for a step towards a commit. */
  public void change(Work work) throws IOException {
    change("write to", work);
  }

  public void change(String verb, Work work) throws IOException {
    doing(
        verb,
        () -> {
          work.run();
          return this;
        });
  }

  /**
   * Turns any failure into one that names the table, and shows none of its catalog's secrets.
   *
   * @param verb what follows "Cannot" in the message
   */
  public <T> T doing(String verb, Call<T> call) throws IOException {
    try {
      return call.run();
    } catch (IOException | RuntimeException | LinkageError e) {
      if (e instanceof JobException || e instanceof InterruptedIOException) {
        throw e;
      }
      String reasons = reasonsOf(e);
      String message =
          secrets.hideIn(
              reasons.contains(name + ": ")
                  ? reasons
                  : "Cannot " + verb + " " + name + ": " + reasons);
      FatalException failure =
          e instanceof Refusal ? new Refusal(message) : new FatalException(message);
      if (secrets.isEmpty()) {
        failure.addSuppressed(e);
      }
      throw failure;
    }
  }

  private static String reasonsOf(Throwable failure) {
    StringJoiner reasons = new StringJoiner(": ");
    for (Throwable link = failure;
        link != null;
        link = link instanceof FatalException ? null : link.getCause()) {
      String reason =
          link.getMessage() == null || link instanceof LinkageError
              ? link.toString()
              : link.getMessage();
      if (!reasons.toString().contains(reason)) {
        reasons.add(reason);
      }
    }
    return reasons.toString();
  }
}
