package dev.annoop.runtime.internal.iceberg.read;

import dev.annoop.runtime.internal.spi.source.Piece;
import java.io.Serializable;

/** A data file as it travels in a chore. */
public record WholeFile(String path, long length, FileTask task) implements Serializable {
  public WholeFile(Piece piece) {
    this(piece.path, piece.length, FileTask.of(piece));
  }

  public Piece piece() {
    return Piece.whole(path, length).withPayload(task);
  }
}
