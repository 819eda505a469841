package dev.annoop.runtime.internal.inspect;

import dev.annoop.runtime.internal.input.SplitReader;
import dev.annoop.runtime.internal.input.bytes.FileFacts;
import dev.annoop.runtime.internal.input.list.ListedFile;
import dev.annoop.runtime.internal.input.source.Decoder;
import dev.annoop.runtime.internal.settings.SkipLimit;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import dev.annoop.runtime.internal.spi.source.PieceReader;
import dev.annoop.runtime.internal.spi.source.Splitting;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.Collections;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.jspecify.annotations.Nullable;

/**
 * An archive's members, as a job's reader finds them. A member can be read only once, and a tool
 * reads its format, its columns and its rows in turn. So each is copied to a temporary file, which
 * only its owner can read.
 */
final class ArchiveMembers extends Decoder {
  private static final long serialVersionUID = 1L;

  /** Receives a member's path and its decompressed copy. */
  interface Visitor {
    /** Returns whether it wants more. */
    boolean visit(String path, Piece copy) throws IOException;
  }

  private final File copy;

  private ArchiveMembers(File copy) {
    this.copy = copy;
  }

  /** Returns whether the visitor wants more. */
  static boolean visit(ListedFile archive, Configuration conf, Visitor visitor) throws IOException {
    File copy = Files.createTempFile("annoop-member", "").toFile();
    copy.deleteOnExit();
    Piece whole =
        Piece.whole(archive.path, archive.length).withPayload(FileFacts.ofArchive(archive, 0, 1));
    try (SplitReader members =
        SplitReader.outsideJob(
            new ArchiveMembers(copy),
            SkipLimit.NONE,
            Heap.ofThisProcess(),
            conf,
            Collections.singletonList(whole))) {
      while (members.nextPiece()) {
        Piece member = members.piece();
        if (!visitor.visit(member.path, FileFacts.copy(copy, FileFacts.partitionPath(member)))) {
          return false;
        }
      }
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException(e);
    } finally {
      Files.delete(copy.toPath());
    }
  }

  @Override
  protected Splitting splitting() {
    return Splitting.NONE;
  }

  @Override
  protected PieceReader reader(PieceBytes bytes, Heap heap, Configuration conf) {
    return new PieceReader() {
      @Override
      public void open(Piece member, InputSplit split, @Nullable TaskAttemptContext task)
          throws IOException {
        try (OutputStream out = Files.newOutputStream(copy.toPath())) {
          IOUtils.copyBytes(bytes.open(member), out, conf, false);
        }
      }

      @Override
      public boolean next() {
        return false;
      }

      @Override
      public Object key() {
        return NullWritable.get();
      }

      @Override
      public Object value() {
        return NullWritable.get();
      }
    };
  }
}
