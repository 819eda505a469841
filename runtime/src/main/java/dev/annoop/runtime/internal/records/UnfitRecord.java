package dev.annoop.runtime.internal.records;

import java.io.IOException;

/**
 * A record that cannot be decoded or parsed. The reader that throws this can go on with the next.
 */
final class UnfitRecord extends IOException {
  private static final long serialVersionUID = 1L;

  UnfitRecord(String reason) {
    super(reason);
  }
}
