package dev.annoop.runtime.internal.spi.source;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a source has found to read. */
public interface Scan {
  List<Piece> pieces();

  /** The full paths of the files that the pieces are of. */
  default Stream<String> files() {
    return Stream.empty();
  }

  /** Whether the user has named an input that turns out to hold nothing. */
  default boolean isEmpty() {
    return pieces().isEmpty();
  }

  /** Whether some pieces hold several files, which are counted only as they are read. */
  default boolean hasArchives() {
    return false;
  }

  /** Whether several pieces may go to one task. */
  default boolean canCombine() {
    return true;
  }

  /** An estimate of the size after decompression. */
  default long expandedBytes() {
    return pieces().stream().mapToLong(piece -> piece.length).sum();
  }

  /**
   * Lines that are the same in a later scan only if its records are. Without them, {@code
   * --keep-steps} reuses no step that reads this source.
   */
  default Optional<Stream<String>> stamps() {
    return Optional.empty();
  }

  /** What the run's summary should say of the input, by the label of each line. */
  default Map<String, String> notes() {
    return Collections.emptyMap();
  }

  /**
   * For {@code --only-changed}. Null unless each piece has rows for just one of the output's
   * partitions.
   *
   * @param since the {@link PartitionStamps#position} of the last such run, or ""
   */
  default @Nullable PartitionStamps byPartition(PartitionKeys keys, String since)
      throws IOException {
    return null;
  }
}
