package dev.annoop.runtime.internal.inspect;

import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.format.PartitionFolders;
import dev.annoop.runtime.internal.format.RowDecoder;
import dev.annoop.runtime.internal.hadoop.TaskFailure;
import dev.annoop.runtime.internal.input.SplitReader;
import dev.annoop.runtime.internal.input.bytes.FileFacts;
import dev.annoop.runtime.internal.input.source.Decoder;
import dev.annoop.runtime.internal.settings.SkipLimit;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.format.FileSchema;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.Query;
import dev.annoop.runtime.internal.spi.table.RowFile;
import dev.annoop.runtime.internal.spi.table.Table;
import dev.annoop.runtime.rows.RowField;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** A file whose rows come from the reader that jobs have. */
final class OpenedFile extends RowFile {
  private final boolean isMember;
  private final Configuration conf;

  OpenedFile(String path, Piece piece, RowSpec spec, FileSchema schema, Configuration conf)
      throws IOException {
    super(
        UserPaths.display(path),
        piece,
        schema.complete(spec),
        schema.columns(),
        PartitionFolders.columnsIn(FileFacts.partitionPath(piece)));
    this.isMember = !path.equals(piece.path);
    this.conf = conf;
  }

  @Override
  public boolean isMember() {
    return isMember;
  }

  @Override
  public long read(List<RowField> fields, long mostBad, Table.Visitor<Object[]> visitor)
      throws IOException {
    if (fields.isEmpty()) {
      return 0;
    }
    Decoder decoder =
        new RowDecoder(
            Query.into(
                DataType.ofFields(fields.toArray(new RowField[0])), spec, Collections.emptyList()),
            conf);
    try (SplitReader rows =
        SplitReader.outsideJob(
            decoder,
            SkipLimit.count(mostBad),
            Heap.ofThisProcess(),
            conf,
            Collections.singletonList(piece))) {
      boolean wanted = rows.nextPiece();
      while (wanted && rows.nextKeyValue()) {
        wanted = visitor.visit((Object[]) rows.getCurrentValue());
      }
      return rows.badRecords();
    } catch (TaskFailure e) {
      throw isMember ? new IOException("Cannot read " + name, e.getCause()) : e;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException(e);
    }
  }
}
