package dev.annoop.runtime.internal.input.source;

import dev.annoop.runtime.internal.compression.Codec;
import dev.annoop.runtime.internal.input.list.ListedFile;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import dev.annoop.runtime.internal.spi.source.PieceReader;
import dev.annoop.runtime.internal.spi.source.Splitting;
import java.io.IOException;
import java.io.Serializable;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.jspecify.annotations.Nullable;

/** Turns the bytes of a {@link FileSource}'s files into records. Tasks get a copy. */
public abstract class Decoder implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Each line and its offset, with the delimiter and the limit that the configuration gives. */
  public static Decoder lines(String charset, Configuration conf) throws Refusal {
    return new LineDecoder(charset, conf, false);
  }

  /** Returns Annoop's own decoder if the format is one of Hadoop's for text. */
  public static Optional<Decoder> inPlaceOf(Class<?> format, String charset, Configuration conf)
      throws Refusal {
    boolean keyValue =
        format == KeyValueTextInputFormat.class
            || format == org.apache.hadoop.mapred.KeyValueTextInputFormat.class;
    return keyValue
            || format == TextInputFormat.class
            || format == org.apache.hadoop.mapred.TextInputFormat.class
        ? Optional.of(new LineDecoder(charset, conf, keyValue))
        : Optional.empty();
  }

  /** Returns how a file that is not compressed can be split. */
  protected abstract Splitting splitting();

  /**
   * Checks that the file can be read, and returns how it can be split.
   *
   * @param codec the codec that the file's suffix names
   * @param heap that of one map task
   */
  Splitting splitting(ListedFile file, @Nullable Codec codec, JobContext job, Heap heap)
      throws IOException {
    return codec == null ? splitting() : Splitting.NONE;
  }

  /** A reader for one task. */
  protected abstract PieceReader reader(PieceBytes bytes, Heap heap, Configuration conf)
      throws IOException;

  /** Returns false if a file, or a folder whose path ends in a slash, can hold no wanted record. */
  protected boolean mayHold(String partitionPath) throws IOException {
    return true;
  }

  /** Whether it can pass over the records of a merged binary file that an earlier run has read. */
  protected boolean canLeaveOutRecords() {
    return false;
  }

  /** Whether each file starts with a line that is no record. */
  protected boolean hasHeaders() {
    return false;
  }

  /** The size below which splits lose or double records, or are smaller than the user wants. */
  protected long leastSplitSize(Configuration conf) throws IOException {
    return conf.getLongBytes(FileInputFormat.SPLIT_MINSIZE, 1);
  }

  /** What ends a record, if that is not a line end. */
  byte[] recordDelimiter() {
    return new byte[0];
  }

  /** Whether an archive stands for its members. */
  boolean unpacks() {
    return true;
  }

  boolean decompresses() {
    return true;
  }

  /** The class of the keys if the values are lines, and otherwise null. */
  public @Nullable Class<?> keyOfLines() {
    return null;
  }
}
