package dev.annoop.runtime.internal.sidefile;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.settings.OptionSpec;
import dev.annoop.runtime.internal.settings.OptionSpec.SideKind;
import dev.annoop.runtime.internal.spi.Heap;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.zip.CRC32;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** The side files of one run in this process, each parsed once however many tasks ask for it. */
public final class SideFiles {
  /** In a shipped folder of rows, maps each part's ASCII name to its path in its table. */
  public static final String INDEX = "index.properties";

  /** In place of that path, says that the part holds the records of a workflow's step. */
  public static final String OF_A_STEP = "/";

  /** What loading a file depends on. */
  public static final class Context {
    final Configuration conf;
    final String charset;
    public final Heap heap;

    public Context(Configuration conf, String charset, Heap heap) {
      this.conf = conf;
      this.charset = charset;
      this.heap = heap;
    }
  }

  private final Map<String, Object> values = new HashMap<>();
  private final Map<String, Long> fingerprints = new HashMap<>();
  private long heapInUse;

  public synchronized Object get(OptionSpec option, File file, Context context) throws IOException {
    Object value = values.get(option.name);
    if (value == null) {
      SideBudget budget = new SideBudget(context.heap, heapInUse);
      String charset = option.charset.isEmpty() ? context.charset : option.charset;
      value = load(option, file, new Context(context.conf, charset, context.heap), budget);
      heapInUse += budget.spent();
      values.put(option.name, value);
      fingerprints.put(option.name, fingerprint(value));
    }
    return value instanceof SideRows ? ((SideRows) value).view(option) : value;
  }

  private static Object load(OptionSpec option, File file, Context context, SideBudget budget)
      throws IOException {
    SideKind kind = requireNonNull(option.sideFile);
    switch (kind) {
      case PATH:
      case ARCHIVE_PATH:
        return file.toPath();
      case FILE:
      case ARCHIVE_FILE:
        return file;
      case BYTES:
        budget.spend(file.length());
        return Files.readAllBytes(file.toPath());
      case STRING:
        return new SideText(file, context, budget).read();
      case LIST:
        return Collections.unmodifiableList(new SideText(file, context, budget).lines());
      case SET:
        return Collections.unmodifiableSet(new SideText(file, context, budget).entries());
      case MAP:
        return Collections.unmodifiableMap(new SideText(file, context, budget).table());
      case ROWS:
        return new SideRows(option, file, context, budget);
      case PROPERTIES:
        return new SideText(file, context, budget).properties();
    }
    throw new AssertionError(kind);
  }

  public synchronized boolean has(OptionSpec option) {
    return values.containsKey(option.name);
  }

  /** About what all loaded side files take in the heap. */
  public synchronized long heapInUse() {
    return heapInUse;
  }

  public synchronized void checkUnchanged(OptionSpec option) throws IOException {
    if (!Objects.equals(fingerprints.get(option.name), fingerprint(values.get(option.name)))) {
      throw new IOException(
          "the value of "
              + option.flag()
              + " was changed, but all mappers and reducers share it. Change a copy.");
    }
  }

  /** Only these two types cannot be made read-only. */
  private static long fingerprint(@Nullable Object value) {
    if (value instanceof byte[]) {
      CRC32 sum = new CRC32();
      sum.update((byte[]) value);
      return sum.getValue();
    }
    return value instanceof Properties ? value.hashCode() : 0;
  }
}
