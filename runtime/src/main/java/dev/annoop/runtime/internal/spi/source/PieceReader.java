package dev.annoop.runtime.internal.spi.source;

import dev.annoop.runtime.internal.spi.MalformedRecord;
import dev.annoop.runtime.internal.spi.batch.Batch;
import java.io.IOException;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.jspecify.annotations.Nullable;

/** Reads the records of one piece after another, keeping its buffers between them. */
public interface PieceReader {
  /** The piece as a mapper gets it from {@code getInputSplit}. */
  default InputSplit splitOf(Piece piece) throws IOException {
    return new FileSplit(Piece.asPath(piece.path), piece.start, piece.length, null);
  }

  /** Starts a piece. The task is null under Hadoop Streaming, which only reads lines. */
  void open(Piece piece, InputSplit split, @Nullable TaskAttemptContext task)
      throws IOException, InterruptedException;

  /** Throws {@link MalformedRecord} where only this record is bad. */
  boolean next() throws IOException, InterruptedException;

  /**
   * Lets the value of a record be a whole {@link Batch} of rows, from the next piece on. It must be
   * spent before the next record is read.
   */
  default void giveBatches() {}

  /** How many of the input's records the current one stands for, wanted or not. */
  default int recordCount() {
    return 1;
  }

  /** False if the job's conditions leave the current record out. */
  default boolean isWanted() {
    return true;
  }

  Object key() throws IOException, InterruptedException;

  Object value() throws IOException, InterruptedException;

  /** Where the current record is in its file, or "" if the reader cannot tell. */
  default String position() {
    return "";
  }

  /** False for a reader that opens its files itself, and so reports its own progress. */
  default boolean readsBytes() {
    return true;
  }

  /** How much of the piece has been read, from 0 to 1. */
  default float progress() throws IOException, InterruptedException {
    return 0;
  }

  /** Counts the lines of the piece that were ignored so far. */
  default long ignoredLines() {
    return 0;
  }

  /** What to report for a bad record that ends the job. */
  default IOException withPosition(MalformedRecord fault) throws IOException {
    return fault;
  }

  default void closePiece() throws IOException {}
}
