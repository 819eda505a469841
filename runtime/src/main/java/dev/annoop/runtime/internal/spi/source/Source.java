package dev.annoop.runtime.internal.spi.source;

import dev.annoop.runtime.internal.input.bytes.PieceBytes;
import dev.annoop.runtime.internal.input.codec.Codec;
import dev.annoop.runtime.internal.input.list.ListedFile;
import dev.annoop.runtime.internal.input.source.InputFormatSource;
import dev.annoop.runtime.internal.input.source.LineSource;
import dev.annoop.runtime.internal.settings.Copyable;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Refusal;
import java.io.IOException;
import java.io.Serializable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.jspecify.annotations.Nullable;

/** Turns an input's files into records. Each kind is one subclass, and tasks get a copy. */
public abstract class Source extends Copyable<Source> implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Each line and its offset, with the delimiter and the limit that the configuration gives. */
  public static Source lines(String charset, Configuration conf) throws Refusal {
    return new LineSource(charset, conf, false);
  }

  /** The source for a Hadoop input format. Annoop reads the text formats' files itself. */
  public static Source of(Class<?> format, String charset, Configuration conf) throws Refusal {
    if (format == TextInputFormat.class
        || format == org.apache.hadoop.mapred.TextInputFormat.class) {
      return lines(charset, conf);
    }
    return format == KeyValueTextInputFormat.class
            || format == org.apache.hadoop.mapred.KeyValueTextInputFormat.class
        ? new LineSource(charset, conf, true)
        : new InputFormatSource(format);
  }

  /** The {@link Piece#granularity} of a file that is not compressed. */
  protected abstract int granularity();

  /**
   * Checks that the file can be read, and returns the {@link Piece#granularity} of its pieces.
   *
   * @param codec the codec that the file's suffix names
   * @param heap that of one map task
   */
  public int granularity(ListedFile file, @Nullable Codec codec, JobContext job, Heap heap)
      throws IOException {
    return codec == null ? granularity() : Piece.UNSPLITTABLE;
  }

  /** A reader for one task. */
  public abstract PieceReader reader(PieceBytes bytes, Heap heap, Configuration conf)
      throws IOException;

  /**
   * False if a file, or a folder whose path ends in a slash, can hold no record that the job wants.
   */
  public boolean mayHold(String partitionPath) throws IOException {
    return true;
  }

  /** The size below which the format's splits lose or double records. */
  public long leastSplitSize(Configuration conf) throws IOException {
    return 1;
  }

  /** What ends a record, if that is not a line end. */
  public byte[] recordDelimiter() {
    return new byte[0];
  }

  /** Whether an archive stands for its members. */
  public boolean unpacks() {
    return true;
  }

  public boolean decompresses() {
    return true;
  }

  /** The class of the keys if the values are lines, and otherwise null. */
  public @Nullable Class<?> keyOfLines() {
    return null;
  }

  /** Whether its keys or values are rows or plain types, which Hadoop cannot serialise. */
  public boolean givesPlainTypes() {
    return false;
  }

  /** Whether the files are an earlier step's records, which are gone when the run ends. */
  public boolean isStepOutput() {
    return false;
  }
}
