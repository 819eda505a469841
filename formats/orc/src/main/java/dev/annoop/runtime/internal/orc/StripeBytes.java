package dev.annoop.runtime.internal.orc;

import dev.annoop.runtime.internal.spi.format.StoredFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.orc.DataReader;
import org.apache.orc.OrcProto;
import org.apache.orc.Reader;
import org.apache.orc.StripeInformation;
import org.apache.orc.impl.BufferChunk;
import org.apache.orc.impl.BufferChunkList;
import org.apache.orc.impl.InStream;

/**
 * Fetches one stripe's bytes for the library. It reads the stripe's footer once, and refuses
 * columns that would not fit the heap.
 */
final class StripeBytes implements DataReader {
  final Reader file;
  final StripeInformation place;
  private final StoredFile stored;
  private final DataReader plain;
  private OrcProto.StripeFooter footer;

  StripeBytes(StoredFile stored, Reader file, StripeInformation place) throws IOException {
    this.stored = stored;
    this.file = file;
    this.place = place;
    // The library makes room for the footer before it reads any of it.
    if (place.getFooterLength() < 0 || place.getFooterLength() > stored.length) {
      throw new IOException("the ORC file is damaged");
    }
    plain = OrcFiles.dataReader(stored, file);
    footer = withoutBloomFilters(plain.readStripeFooter(place));
  }

  /**
   * The library fails to seek in a stripe that has Bloom filters, unless it filters the rows
   * itself. So they become index streams of a kind that it passes over.
   */
  private static OrcProto.StripeFooter withoutBloomFilters(OrcProto.StripeFooter stored) {
    OrcProto.StripeFooter.Builder footer = stored.toBuilder();
    for (OrcProto.Stream.Builder stream : footer.getStreamsBuilderList()) {
      if (stream.getKind() == OrcProto.Stream.Kind.BLOOM_FILTER
          || stream.getKind() == OrcProto.Stream.Kind.BLOOM_FILTER_UTF8) {
        stream.setKind(OrcProto.Stream.Kind.DICTIONARY_COUNT);
      }
    }
    return footer.build();
  }

  /** The zone of the clock by which the stripe's times were written. Old files name none. */
  String zone() {
    return footer.getWriterTimezone().isEmpty() ? "UTC" : footer.getWriterTimezone();
  }

  /** Has the library give times as the returned clock takes them. */
  WritersClock fixClock() {
    WritersClock clock = new WritersClock(zone());
    footer = footer.toBuilder().setWriterTimezone(clock.fixedZone()).build();
    return clock;
  }

  @Override
  public OrcProto.StripeFooter readStripeFooter(StripeInformation stripe) {
    return footer;
  }

  @Override
  public BufferChunkList readFileData(BufferChunkList ranges, boolean direct) throws IOException {
    long bytes = 0;
    for (BufferChunk range = ranges.get(); range != null; range = (BufferChunk) range.next) {
      bytes += range.getLength();
    }
    stored.checkFitsHeap("stripe", bytes);
    return plain.readFileData(ranges, direct);
  }

  @Override
  public InStream.StreamOptions getCompressionOptions() {
    return plain.getCompressionOptions();
  }

  /** The library clones what it is given, but only one of its readers ever has this. */
  @Override
  public DataReader clone() {
    return this;
  }

  @Override
  public void open() {}

  @Override
  public boolean isTrackingDiskRanges() {
    return false;
  }

  @Deprecated
  @Override
  public void releaseBuffer(ByteBuffer buffer) {}

  @Override
  public void releaseAllBuffers() {}

  @Override
  public void close() throws IOException {
    plain.close();
  }
}
