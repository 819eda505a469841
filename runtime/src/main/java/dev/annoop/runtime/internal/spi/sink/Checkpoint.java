package dev.annoop.runtime.internal.spi.sink;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * How far the runs with {@code --only-new} onto an output have read. To a sink it is a few named
 * parts of bytes, which it changes only in a commit.
 */
public interface Checkpoint {
  /** That of an output which is not there yet. */
  Checkpoint EMPTY =
      new Checkpoint() {
        @Override
        public Map<String, Long> parts() {
          return Collections.emptyMap();
        }

        @Override
        public InputStream open(String part) throws IOException {
          throw new FileNotFoundException(part);
        }
      };

  /** The length of each part, by its name. */
  Map<String, Long> parts() throws IOException;

  /** Throws {@link FileNotFoundException} if another run has just replaced the part. */
  InputStream open(String part) throws IOException;

  /** What messages call a part. */
  default String describe(String part) {
    return part;
  }

  /** Where a commit keeps a part that it adds. */
  interface NewParts {
    OutputStream create(String part) throws IOException;
  }

  /** What one commit does to the checkpoint. */
  interface Change {
    Change NONE = (stored, added) -> Collections.emptyList();

    /**
     * Writes the new parts, and returns the names of those that go. Throws if another run has taken
     * the same input meanwhile.
     *
     * @param stored as it is at the commit, so a commit that is tried again calls this again
     */
    List<String> apply(Checkpoint stored, NewParts added) throws IOException;
  }
}
