package dev.annoop.runtime.internal.spi.source;

import dev.annoop.runtime.internal.spi.Heap;
import java.io.IOException;
import java.io.Serializable;
import org.apache.hadoop.conf.Configuration;

/** One input of a job. It is made on the client, and tasks get a copy. */
public interface Source extends Serializable {
  /** Finds what there is to read, and refuses what cannot be read. Runs once, on the client. */
  Scan plan(Planning planning) throws IOException, InterruptedException;

  /** A reader for the pieces of one task. */
  PieceReader reader(PieceBytes bytes, Heap heap, Configuration conf) throws IOException;

  /** False if the job's settings say what it reads, so that the command line need not. */
  default boolean needsLocations() {
    return true;
  }
}
