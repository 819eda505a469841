package dev.annoop.runtime.internal.spi.format;

import dev.annoop.runtime.internal.spi.row.RowWriter;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A file that is being written for a table, whose metadata will say what it holds. */
public interface TableFile extends RowWriter {

  /** What one column of scalars holds. */
  final class Statistics {

    public long bytes;

    /** This counts nulls and NaNs too. */
    public long values;

    public long nulls;
    public long nans;

    /**
     * As stored: a Boolean, Integer, Long, Float, Double or byte[]. Null if there are only nulls
     * and NaNs.
     */
    public @Nullable Object least;

    public @Nullable Object greatest;
  }

  /** About how long the file would be if it ended now. Once it is closed, that is exact. */
  long length();

  /** Those of the closed file, by the id of the column. */
  Map<Integer, Statistics> statistics();

  /** Where the blocks of the closed file start. */
  List<Long> blockOffsets();
}
