package dev.annoop.runtime.fields;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;

/**
 * The form in which a field gets a side file. Text follows the job's charset, and may have a byte
 * order mark, any line ends and a compression suffix. Collections are read-only and in file order.
 *
 * @param <T> the field's type
 */
public final class SideFile<T> {
  /** Where the task's copy is. */
  public static final SideFile<Path> PATH =
      new SideFile<>(Form.PLACE, (file, conf, budget) -> file.toPath());

  /** Where the task's copy is. */
  public static final SideFile<File> FILE =
      new SideFile<>(Form.PLACE, (file, conf, budget) -> file);

  /** The folder that an archive was unpacked to. */
  public static final SideFile<Path> ARCHIVE_PATH =
      new SideFile<>(Form.ARCHIVE, (file, conf, budget) -> file.toPath());

  /** The folder that an archive was unpacked to. */
  public static final SideFile<File> ARCHIVE_FILE =
      new SideFile<>(Form.ARCHIVE, (file, conf, budget) -> file);

  /** The bytes as they are stored. */
  public static final SideFile<byte[]> BYTES =
      new SideFile<>(
          Form.BYTES,
          (file, conf, budget) -> {
            budget.spend(file.length());
            return Files.readAllBytes(file.toPath());
          });

  /** The text, with each line end as LF. */
  public static final SideFile<String> STRING = new SideFile<>(Form.TEXT, SideText::read);

  /** The lines that are not blank. */
  public static final SideFile<List<String>> LIST =
      new SideFile<>(
          Form.TEXT,
          (file, conf, budget) -> Collections.unmodifiableList(SideText.lines(file, conf, budget)));

  /** The distinct lines that are not blank, without trailing white space. */
  public static final SideFile<Set<String>> SET =
      new SideFile<>(
          Form.TEXT,
          (file, conf, budget) ->
              Collections.unmodifiableSet(SideText.entries(file, conf, budget)));

  /** Each line's text before its first tab, mapped to the text after. */
  public static final SideFile<Map<String, String>> MAP =
      new SideFile<>(
          Form.TEXT,
          (file, conf, budget) -> Collections.unmodifiableMap(SideText.table(file, conf, budget)));

  /** The text, parsed as a properties file. */
  public static final SideFile<Properties> PROPERTIES =
      new SideFile<>(Form.TEXT, SideText::properties);

  private enum Form {
    PLACE,
    ARCHIVE,
    BYTES,
    TEXT
  }

  private interface Loader<T> {
    T load(File file, Configuration conf, SideBudget budget) throws IOException;
  }

  private final Form form;
  private final Loader<T> loader;

  private SideFile(Form form, Loader<T> loader) {
    this.form = form;
    this.loader = loader;
  }

  boolean isArchive() {
    return form == Form.ARCHIVE;
  }

  boolean isLoaded() {
    return form == Form.BYTES || isText();
  }

  boolean isText() {
    return form == Form.TEXT;
  }

  T load(File file, Configuration conf, SideBudget budget) throws IOException {
    return loader.load(file, conf, budget);
  }
}
