package dev.annoop.testjobs;

import dev.annoop.harness.RemoteDisk;
import java.net.URI;

/**
 * The local disk as a store that, like one whose credentials come by {@code -D}, only the job can
 * reach.
 */
public final class GuardedStore extends RemoteDisk {
  @Override
  public URI getUri() {
    return URI.create("guarded:///");
  }
}
