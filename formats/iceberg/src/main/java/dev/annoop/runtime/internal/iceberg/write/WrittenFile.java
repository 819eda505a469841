package dev.annoop.runtime.internal.iceberg.write;

import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Sizes;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * A file that a task has finished, and that no snapshot has yet.
 *
 * @param partition each value as the library stores it
 */
public record WrittenFile(
    String location,
    long length,
    List<byte @Nullable []> partition,
    Metrics metrics,
    List<Long> offsets)
    implements Serializable {

  /** The metrics of all new files are in memory until the commit. */
  public static void checkCount(int files, Heap heap) throws FatalException {
    long most = heap.bytes / (16 * Sizes.KB);
    if (files > most) {
      throw FatalException.of(
          "The run writes more than %s. Use coarser partitions, or less input in one run.",
          heap.explain(Sizes.count(most, "file")));
    }
  }

  public DataFile asData(PartitionSpec spec) {
    List<Types.NestedField> types = spec.partitionType().fields();
    GenericRecord values = GenericRecord.create(spec.partitionType());
    for (int i = 0; i < types.size(); i++) {
      byte[] stored = partition.get(i);
      values.set(
          i,
          stored == null
              ? null
              : Conversions.fromByteBuffer(types.get(i).type(), ByteBuffer.wrap(stored)));
    }
    return DataFiles.builder(spec)
        .withPath(location)
        .withFormat("parquet")
        .withFileSizeInBytes(length)
        .withPartition(values)
        .withMetrics(metrics)
        .withSplitOffsets(offsets)
        .build();
  }
}
