package dev.annoop.runtime.internal.iceberg.write;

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
