package dev.annoop.runtime.internal.iceberg.catalog;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.iceberg.schema.Specs;
import dev.annoop.runtime.internal.spi.FatalException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.Transactions;
import org.apache.iceberg.encryption.EncryptionManager;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CleanableFailure;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.jspecify.annotations.Nullable;

/**
 * One change to a table. Whenever another writer comes first, all of it is worked out again, where
 * the library would only repeat its own part.
 */
public final class Commit {

  private static final int MOST_TRIES = 100;
  private static final int MOST_REPEATS = 10;
  private static final int LONGEST_WAIT_MILLIS = 3000;

  /** The work of one try. */
  public interface Change {

    /** Puts the change into the transaction, which starts from {@code latest}. */
    void stage(Transaction transaction, TableMetadata latest) throws IOException;
  }

  /**
   * The commit has not happened, but may once the work is done again on what the table now holds.
   */
  private static final class Conflict extends FatalException {
    private static final long serialVersionUID = 1L;

    Conflict(ValidationException cause) {
      super(
          "what this run would replace has changed since it was read, so it changes nothing. Run it"
              + " again. "
              + cause.getMessage(),
          cause);
    }
  }

  private final NamedTable table;
  private boolean mayHaveHappened;

  public Commit(NamedTable table) {
    this.table = table;
  }

  /**
   * Does work that ends in a commit, and all of it again if what it has read has changed by then.
   */
  public static void untilSettled(NamedTable table, NamedTable.Work work) throws IOException {
    for (int tries = 1; ; tries++) {
      try {
        work.run();
        return;
      } catch (Conflict e) {
        if (tries == MOST_REPEATS) {
          throw e;
        }
        pause(tries);
        table.refresh();
      }
    }
  }

  /** Whether readers may see the change, so that its files must stay. */
  public boolean mayHaveHappened() {
    return mayHaveHappened;
  }

  /** Commits the change. If the run has found no table, {@code creation} starts one. */
  public void make(@Nullable Transaction creation, Change change) throws IOException {
    BaseTable seen = table.seen();
    for (int tries = 1; ; tries++) {
      BaseTable latest = table.home.load();
      if (seen != null
          && (latest == null
              || !Objects.equals(
                  seen.operations().current().uuid(), latest.operations().current().uuid()))) {
        throw new FatalException("it has been dropped meanwhile.");
      }
      try {
        attempt(latest, (BaseTransaction) creation, change);
        table.refresh();
        return;
      } catch (Overtaken e) {
        if (tries == MOST_TRIES) {
          throw new FatalException(
              "other writers have come first " + tries + " times. " + e.getMessage(), e);
        }
        pause(tries);
      } catch (ValidationException e) {
        throw new Conflict(e);
      }
    }
  }

  private void attempt(
      @Nullable BaseTable latest, @Nullable BaseTransaction creation, Change change)
      throws IOException {
    TableMetadata start =
        latest != null ? latest.operations().current() : requireNonNull(creation).currentMetadata();
    Transaction transaction =
        latest != null
            ? Transactions.newTransaction(table.name, new OneTry(latest.operations(), start))
            : Transactions.createTableTransaction(
                table.name, new OneTry(requireNonNull(creation).underlyingOps(), null), start);
    change.stage(transaction, start);
    Specs.checkColumnsRemain(transaction.table());
    transaction.commitTransaction();
  }

  private static void pause(int tries) throws InterruptedIOException {
    try {
      Thread.sleep(ThreadLocalRandom.current().nextInt(Math.min(LONGEST_WAIT_MILLIS, 100 * tries)));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }

  /** The library does not try again after this, but removes the manifests that it has written. */
  private static final class Overtaken extends RuntimeException implements CleanableFailure {

    private static final long serialVersionUID = 1L;

    Overtaken(RuntimeException cause) {
      super(cause.getMessage(), cause);
    }
  }

  /**
   * Keeps to the metadata that a try has started from, and finds out how a failed commit has ended.
   */
  private final class OneTry implements TableOperations {

    private final TableOperations real;
    private final @Nullable TableMetadata start;

    OneTry(TableOperations real, @Nullable TableMetadata start) {
      this.real = real;
      this.start = start;
    }

    @Override
    public void commit(@Nullable TableMetadata base, TableMetadata next) {
      mayHaveHappened = true;
      try {
        real.commit(base, next);
      } catch (RuntimeException e) {
        // A client that repeats a request whose answer was lost finds its own commit in the way.
        if (hasLanded(base, next, e)) {
          return;
        }
        boolean overtaken =
            e instanceof CommitFailedException || e instanceof AlreadyExistsException;
        if (!overtaken && !(e instanceof CleanableFailure)) {
          throw unknown(e);
        }
        mayHaveHappened = false;
        throw overtaken ? new Overtaken(e) : e;
      }
    }

    private boolean hasLanded(
        @Nullable TableMetadata base, TableMetadata next, RuntimeException failure) {
      Snapshot own = next.currentSnapshot();
      if (own == null || (base != null && base.snapshot(own.snapshotId()) != null)) {
        return false;
      }
      try {
        BaseTable now = table.home.load();
        return now != null
            && new Lineage(now.operations().current(), now.io())
                    .find(own.snapshotId(), own.timestampMillis())
                != null;
      } catch (IOException | RuntimeException e) {
        throw unknown(failure);
      }
    }

    private RuntimeException unknown(RuntimeException failure) {
      Throwable cause =
          failure instanceof CommitStateUnknownException ? failure.getCause() : failure;
      return new IllegalStateException(
          "it is not known whether the commit has happened, so its files stay. Look at the table"
              + " before you repeat a run that has no --only-new",
          cause);
    }

    @Override
    public @Nullable TableMetadata current() {
      return start;
    }

    @Override
    public @Nullable TableMetadata refresh() {
      return start;
    }

    @Override
    public FileIO io() {
      return real.io();
    }

    @Override
    public EncryptionManager encryption() {
      return real.encryption();
    }

    @Override
    public String metadataFileLocation(String name) {
      return real.metadataFileLocation(name);
    }

    @Override
    public LocationProvider locationProvider() {
      return real.locationProvider();
    }

    @Override
    public TableOperations temp(TableMetadata uncommitted) {
      return real.temp(uncommitted);
    }
  }
}
