package dev.annoop.runtime.internal.iceberg.write;

import dev.annoop.runtime.internal.spi.sink.Changes;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.Transaction;

/** The files that a run has written, and how they enter the table. */
public interface Outcome {
  List<DataFile> dataFiles();

  /** The length of each of its other files that the snapshot names, by its location. */
  default Map<String, Long> otherFiles() {
    return Map.of();
  }

  /** The location of each file that {@link Kept} is to have, by its name there. */
  default Map<String, String> keptFiles() {
    return Map.of();
  }

  default Map<Changes.Merged, Long> merged() {
    return Map.of();
  }

  /** The update of a run that keeps the table's rows. */
  default SnapshotUpdate<?> update(Transaction transaction, TableMetadata latest, Kept kept)
      throws IOException {
    return Updates.appending(dataFiles(), transaction);
  }
}
