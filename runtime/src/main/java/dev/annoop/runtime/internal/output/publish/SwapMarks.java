package dev.annoop.runtime.internal.output.publish;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.hadoop.Futures;
import dev.annoop.runtime.internal.spi.format.FormatDetection;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * The files that stand in a folder while it is half swapped. They are named like its data, and no
 * format can hold their bytes, so other programs fail where they would read too many rows or too
 * few.
 */
final class SwapMarks {
  /** The last line is no UTF-8, and has more cells than the others with any usual separator. */
  private static final byte[] CONTENT =
      ("Annoop is swapping the files of this folder or was killed while it did.\n"
              + "The next run onto the table mends the folder and removes this file.\n"
              + "\u00FF\u00FF,\u00FF;\u00FF|\u00FF\t\u00FF,\"\u00FF\n")
          .getBytes(ISO_8859_1);

  private SwapMarks() {}

  /** The relative paths of the marks for the folders of these files. */
  static Set<String> namesFor(Collection<String> files, String prefix, WorkFolder work) {
    Set<String> marks = new TreeSet<>();
    for (String file : files) {
      String name = FileNames.nameOf(file);
      String suffix = name.contains(".") ? name.substring(name.indexOf('.')) : "";
      String mark = FileNames.folderOf(file) + prefix + work.id() + suffix;
      marks.add(mark);
      // Spark and Hive take any bytes for text, unless the name says that they are compressed.
      if (!FormatDetection.hasBinarySuffix(mark) && !mark.endsWith(".gz")) {
        marks.add(mark + ".gz");
      }
    }
    return marks;
  }

  static void put(Collection<String> marks, WorkFolder work) throws IOException {
    List<Futures.Work> writes = new ArrayList<>();
    for (String mark : marks) {
      writes.add(
          () -> {
            try (OutputStream out = work.store.create(UserPaths.child(work.output, mark))) {
              out.write(CONTENT);
            }
          });
    }
    work.store.runAll(writes);
  }
}
