package dev.annoop.tools;

import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.format.PartitionFolders;
import dev.annoop.runtime.internal.input.list.ListedFile;
import dev.annoop.runtime.internal.spi.Refusal;
import java.io.IOException;
import java.util.List;
import java.util.Locale;

/**
 * A table's folders as Hive needs them: one at the top, then a level of {@code name=value} for each
 * partition column, and then the files.
 */
final class HiveFolders {
  /** A full path. */
  final String top;

  /** From the outer one in. */
  final List<String> partitions;

  /** The columns that the top folder and those above it give to a job. Hive does not see them. */
  final List<String> outside;

  /** Whether a partition's name has an escape, such as {@code %3A} for a colon. */
  final boolean escaped;

  /** Takes at least one file. */
  HiveFolders(List<ListedFile> files) throws IOException {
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

  boolean isPartition(String column) {
    return has(partitions, column);
  }

  boolean isOutside(String column) {
    return has(outside, column);
  }

  private static boolean has(List<String> columns, String column) {
    return columns.stream().map(RowRules::matchKey).anyMatch(RowRules.matchKey(column)::equals);
  }
}
