package dev.annoop.runtime.internal.spi.sink;

import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.spi.row.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows that a run has for a sink, and how it wants them stored. */
public final class SinkRows {

  public final DataType row;

  public final RowFormat format;

  /** As {@link dev.annoop.PartitionBy} has them. */
  public final List<String> partitionBy;

  /** The class name of a Hadoop codec, "" for no compression, or null to leave it to the sink. */
  public final @Nullable String codec;

  /** If set, the sink must keep one row for each key, or refuse. */
  public @Nullable MergeRule merge;

  /** Whether empty text may stand for a null of the input. */
  public boolean emptyMayBeNull;

  /** If set, just these partitions are replaced, whether the run has rows for them or not. */
  public @Nullable ChosenPartitions replaced;

  /** The identity of the folder that the rows are a copy of, if they are. */
  public @Nullable String importedFrom;

  public SinkRows(
      DataType row, RowFormat format, List<String> partitionBy, @Nullable String codec) {
    this.row = row;
    this.format = format;
    this.partitionBy = partitionBy;
    this.codec = codec;
  }
}
