package dev.annoop.runtime.internal.spi.source;

import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Names the partitions of an output, and finds the one that the rows of an input's partition go to.
 * A key looks like {@code day=2027-01-01/country=DE/}.
 */
public interface PartitionKeys extends Serializable {
  /** One field of a table's partitioning. */
  final class Term {
    public final String column;

    /** As Iceberg spells it: {@code identity}, {@code day} or {@code bucket[16]}, say. */
    public final String transform;

    public Term(String column, String transform) {
      this.column = column;
      this.transform = transform;
    }
  }

  /** Gives the key for the values of one partitioning. */
  interface Mapping {
    /** A unit of time is given as the {@code LocalDateTime} at which it starts. */
    String keyOf(List<@Nullable Object> values) throws IOException;
  }

  /** Fails for a mapper's record that shows another partition than that of its input. */
  interface Guard {
    void check(Object key, Object value, String partition) throws IOException;
  }

  /** For one task. */
  Guard guard();

  /** The key for the output's own values. For only the first few, it is the start of such keys. */
  String of(List<@Nullable Object> values) throws IOException;

  /** Null unless a file's {@code name=value} folders give all of the fields. */
  @Nullable String ofFolders(String path) throws IOException;

  /**
   * Null unless all rows of each such partition go to one of the output's.
   *
   * @param columns all that the table has
   */
  @Nullable Mapping from(List<Term> partitioning, List<String> columns);
}
