package dev.annoop.runtime.internal.input.source;

import dev.annoop.runtime.internal.input.bytes.FileBytes;
import dev.annoop.runtime.internal.input.list.FileFilter;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import dev.annoop.runtime.internal.spi.source.PieceReader;
import dev.annoop.runtime.internal.spi.source.Planning;
import dev.annoop.runtime.internal.spi.source.Scan;
import dev.annoop.runtime.internal.spi.source.Source;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** The files that the user names, each turned into records by one {@link Decoder}. */
public class FileSource implements Source {
  private static final long serialVersionUID = 1L;

  final Decoder decoder;

  /** Tasks do not list, so they do not get it. */
  public final transient FileFilter filter;

  public FileSource(Decoder decoder, FileFilter filter) {
    this.decoder = decoder;
    this.filter = filter;
  }

  /** Opens a task's pieces as their source needs them. Any other source gets the stored bytes. */
  public static FileBytes bytesFor(Source source, List<Piece> pieces, Configuration conf) {
    if (!(source instanceof FileSource)) {
      return new FileBytes(conf, pieces, new byte[0], false);
    }
    Decoder decoder = ((FileSource) source).decoder;
    return new FileBytes(conf, pieces, decoder.recordDelimiter(), decoder.decompresses());
  }

  @Override
  public Scan plan(Planning planning) throws IOException, InterruptedException {
    return new FileScan(this, planning, planning.locations).cut();
  }

  @Override
  public PieceReader reader(PieceBytes bytes, Heap heap, Configuration conf) throws IOException {
    return decoder.reader(bytes, heap, conf);
  }
}
