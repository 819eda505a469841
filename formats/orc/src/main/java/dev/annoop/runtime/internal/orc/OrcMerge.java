package dev.annoop.runtime.internal.orc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.annoop.runtime.internal.spi.format.FileMerger;
import dev.annoop.runtime.internal.spi.format.Mergeable;
import dev.annoop.runtime.internal.spi.format.StoredFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import java.util.TreeMap;
import org.apache.orc.Reader;
import org.apache.orc.StripeInformation;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.jspecify.annotations.Nullable;

/**
 * An ORC file to be merged with those of the same schema, codec, calendar, zone and metadata. Its
 * batches are written again.
 */
final class OrcMerge implements Mergeable {
  private final Reader reader;
  private final StoredFile stored;
  private final boolean inUtc;
  private final Map<String, ByteBuffer> metadata = new TreeMap<>();

  private OrcMerge(Reader reader, StoredFile stored, boolean inUtc) {
    this.reader = reader;
    this.stored = stored;
    this.inUtc = inUtc;
    reader.getMetadataKeys().forEach(key -> metadata.put(key, reader.getMetadataValue(key)));
  }

  /** Null for times of a zone that the library cannot write: any but UTC and this JVM's. */
  static @Nullable OrcMerge of(StoredFile file) throws IOException {
    try {
      return open(file);
    } catch (RuntimeException e) {
      throw OrcFiles.damaged(e);
    }
  }

  private static @Nullable OrcMerge open(StoredFile file) throws IOException {
    Reader first = OrcFiles.open(file);
    Set<String> zones = new HashSet<>();
    if (OrcColumns.allIn(first.getSchema()).stream()
        .anyMatch(type -> type.getCategory() == TypeDescription.Category.TIMESTAMP)) {
      for (StripeInformation place : first.getStripes()) {
        try (StripeBytes stripe = new StripeBytes(file, first, place)) {
          zones.add(stripe.zone());
        }
      }
    }
    boolean inUtc = zones.stream().allMatch(zone -> zone.matches("(Etc/)?(UTC|GMT)"));
    if (!inUtc && !zones.equals(Collections.singleton(TimeZone.getDefault().getID()))) {
      return null;
    }
    return new OrcMerge(
        OrcFiles.open(
            file,
            false,
            options ->
                options
                    .useUTCTimestamp(inUtc)
                    .convertToProlepticGregorian(first.writerUsedProlepticGregorian())),
        file,
        inUtc);
  }

  @Override
  public String kind() {
    TypeDescription schema = reader.getSchema();
    StringBuilder kind =
        new StringBuilder(
            Arrays.asList(
                    schema,
                    reader.getCompressionKind(),
                    reader.getFileVersion(),
                    reader.writerUsedProlepticGregorian(),
                    inUtc)
                .toString());
    for (TypeDescription type : OrcColumns.allIn(schema)) {
      type.getAttributeNames()
          .forEach(
              name -> kind.append(type.getId()).append(name).append(type.getAttributeValue(name)));
    }
    metadata.forEach((key, value) -> kind.append(key).append(ISO_8859_1.decode(value.duplicate())));
    return kind.toString();
  }

  @Override
  public long size() {
    return reader.getNumberOfRows();
  }

  @Override
  public FileMerger startMerge(OutputStream out) throws IOException {
    Writer writer =
        OrcFiles.create(
            out,
            stored.heap,
            options ->
                options
                    .setSchema(reader.getSchema())
                    .compress(reader.getCompressionKind())
                    .version(reader.getFileVersion())
                    .useUTCTimestamp(inUtc)
                    .setProlepticGregorian(reader.writerUsedProlepticGregorian()));
    metadata.forEach((key, value) -> writer.addUserMetadata(key, value.duplicate()));
    VectorizedRowBatch batch = reader.getSchema().createRowBatch();
    return new FileMerger() {
      @Override
      public long add(Mergeable other) throws IOException {
        try {
          return ((OrcMerge) other).copyTo(writer, batch);
        } catch (RuntimeException e) {
          throw OrcFiles.damaged(e);
        }
      }

      @Override
      public void close() throws IOException {
        writer.close();
      }
    };
  }

  private long copyTo(Writer writer, VectorizedRowBatch batch) throws IOException {
    boolean[] all = new boolean[reader.getSchema().getMaximumId() + 1];
    Arrays.fill(all, true);
    long count = 0;
    for (StripeInformation place : reader.getStripes()) {
      try (StripeRows rows =
          new StripeRows(new StripeBytes(stored, reader, place), all, stored.heap)) {
        for (; rows.next(batch); count += batch.size) {
          writer.addRowBatch(batch);
        }
      }
    }
    return count;
  }
}
