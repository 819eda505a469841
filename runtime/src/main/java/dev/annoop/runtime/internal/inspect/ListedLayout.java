package dev.annoop.runtime.internal.inspect;

import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.format.PartitionFolders;
import dev.annoop.runtime.internal.input.list.ListedFile;
import dev.annoop.runtime.internal.input.text.TextEncoding;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import dev.annoop.runtime.internal.spi.table.FolderLayout;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;

/**
 * Finds the top folder and the partition columns of listed files, and refuses files that share
 * none.
 */
final class ListedLayout implements FolderLayout {
  private final String top;
  private final List<String> partitions;
  private final List<String> outside;
  private final boolean escaped;
  private final String charset;
  private final Configuration conf;

  ListedLayout(List<ListedFile> files, String charset, Configuration conf) throws IOException {
    if (files.isEmpty()) {
      throw new Refusal("It has no files.");
    }
    this.charset = charset;
    this.conf = conf;
    ListedFile first = files.get(0);
    int end = endOfTop(first);
    String start = first.path.substring(0, end);
    top = start.endsWith(":/") ? start : start.substring(0, end - 1);
    partitions = PartitionFolders.columnsIn(foldersBelowTop(first));
    outside = PartitionFolders.columnsIn(start.substring(Math.min(end, first.partitionStart())));
    for (ListedFile file : files) {
      if (!file.path.substring(0, endOfTop(file)).equals(start)
          || !levels(file).equals(levels(first))) {
        throw Refusal.of(
            "Hive needs a table's files in one folder, or all below the same name=value folders,"
                + " and %s lies otherwise than %s.",
            UserPaths.display(file.path), UserPaths.display(first.path));
      }
    }
    escaped = files.stream().anyMatch(file -> foldersBelowTop(file).contains("%"));
  }

  /** The top folder is the named one, or the last below it that is no partition. */
  private static int endOfTop(ListedFile file) {
    int end = file.path.lastIndexOf('/') + 1;
    while (end > file.relativeStart) {
      int outer = file.path.lastIndexOf('/', end - 2) + 1;
      if (file.path.lastIndexOf('=', end - 1) <= outer) {
        break;
      }
      end = outer;
    }
    return end;
  }

  private static String foldersBelowTop(ListedFile file) {
    return file.path.substring(endOfTop(file), file.path.lastIndexOf('/') + 1);
  }

  private static String levels(ListedFile file) {
    return foldersBelowTop(file).replaceAll("=[^/]*", "").toLowerCase(Locale.ROOT);
  }

  @Override
  public String top() {
    return top;
  }

  @Override
  public List<String> partitions() {
    return partitions;
  }

  @Override
  public List<String> outside() {
    return outside;
  }

  @Override
  public boolean hasEscapes() {
    return escaped;
  }

  @Override
  public boolean isUtf8() throws Refusal {
    return TextEncoding.of(charset).isUtf8();
  }

  @Override
  public PieceBytes bytes() {
    return FolderTable.decompressing(conf);
  }
}
