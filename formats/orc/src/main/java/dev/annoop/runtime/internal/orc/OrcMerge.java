package dev.annoop.runtime.internal.orc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.annoop.runtime.internal.format.FileFormat;
import dev.annoop.runtime.internal.format.StoredFile;
import dev.annoop.runtime.internal.model.Heap;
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
import org.apache.orc.RecordReader;
import org.apache.orc.StripeInformation;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.jspecify.annotations.Nullable;

/**
 * An ORC file to be merged with those of the same schema, codec, calendar, zone and metadata. Its
 * batches are written again.
 */
final class OrcMerge implements FileFormat.Mergeable {
  private final Reader reader;
  private final Heap heap;
  private final boolean inUtc;
  private final Map<String, ByteBuffer> metadata = new TreeMap<>();

  private OrcMerge(Reader reader, Heap heap, boolean inUtc) {
    this.reader = reader;
    this.heap = heap;
    this.inUtc = inUtc;
    reader.getMetadataKeys().forEach(key -> metadata.put(key, reader.getMetadataValue(key)));
  }

  /** Null for times of a zone that the library cannot write: any but UTC and this JVM's. */
  static @Nullable OrcMerge of(StoredFile file) throws IOException {
    Reader first = OrcFiles.open(file, true);
    Set<String> zones = new HashSet<>();
    if (first.getNumberOfRows() > 0
        && first.getSchema().toString().matches("(?s).*timestamp[,>].*")) {
      try (RecordReader rows =
          first.rows(
              OrcFiles.stripe(first.getStripes().get(0))
                  .include(new boolean[first.getSchema().getMaximumId() + 1]))) {
        for (StripeInformation stripe : first.getStripes()) {
          zones.add(OrcFiles.zoneOf(stripe, rows));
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
            options ->
                options
                    .useUTCTimestamp(inUtc)
                    .convertToProlepticGregorian(first.writerUsedProlepticGregorian())),
        file.heap,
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
    for (int id = 0; id <= schema.getMaximumId(); id++) {
      TypeDescription type = schema.findSubtype(id);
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
  public FileFormat.Merger startMerge(OutputStream out) throws IOException {
    Writer writer =
        OrcFiles.create(
            out,
            heap,
            options ->
                options
                    .setSchema(reader.getSchema())
                    .compress(reader.getCompressionKind())
                    .version(reader.getFileVersion())
                    .useUTCTimestamp(inUtc)
                    .setProlepticGregorian(reader.writerUsedProlepticGregorian()));
    metadata.forEach((key, value) -> writer.addUserMetadata(key, value.duplicate()));
    VectorizedRowBatch batch = reader.getSchema().createRowBatch();
    return new FileFormat.Merger() {
      @Override
      public long add(FileFormat.Mergeable other) throws IOException {
        long count = 0;
        try (RecordReader rows = ((OrcMerge) other).reader.rows()) {
          for (; OrcFiles.nextBatch(rows, batch); count += batch.size) {
            writer.addRowBatch(batch);
          }
        } catch (RuntimeException e) {
          throw OrcFiles.explain("the ORC file is damaged", e);
        }
        return count;
      }

      @Override
      public void close() throws IOException {
        writer.close();
      }
    };
  }
}
