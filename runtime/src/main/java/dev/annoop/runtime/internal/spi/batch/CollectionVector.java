package dev.annoop.runtime.internal.spi.batch;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.spi.row.Converter;
import dev.annoop.runtime.internal.spi.row.DataType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A vector of lists or of maps, in which each row has a range of another vector's elements. */
public final class CollectionVector extends Vector {
  private static final Converter.Fault BAD_KEY =
      new Converter.Fault("a key of the map is not text");

  /** Null for lists. */
  private final @Nullable Vector keys;

  /** Null for maps that store only keys. */
  private final @Nullable Vector elements;

  private int[] starts = {0};
  private boolean @Nullable [] nulls;

  public CollectionVector(DataType type, @Nullable Vector keys, @Nullable Vector elements) {
    super(type);
    this.keys = keys;
    this.elements = elements;
  }

  /**
   * Starts a batch, after the elements have.
   *
   * @param firstElements where each row's elements start, and then where the last row's end
   * @param nullRows null if no row is
   */
  public void set(int rows, int[] firstElements, boolean @Nullable [] nullRows) {
    size = rows;
    starts = firstElements;
    nulls = nullRows;
    if ((keys != null && keys.size != starts[rows])
        || (elements != null && elements.size != starts[rows])) {
      throw new IllegalStateException("The columns of a list or a map differ in length.");
    }
  }

  @Override
  public @Nullable Object get(int row) {
    if (nulls != null && nulls[row]) {
      return null;
    }
    return keys == null ? list(row, requireNonNull(elements)) : map(row, keys);
  }

  private Object list(int row, Vector source) {
    List<@Nullable Object> list = new ArrayList<>(starts[row + 1] - starts[row]);
    for (int i = starts[row]; i < starts[row + 1]; i++) {
      Object element = source.get(i);
      if (element instanceof Converter.Fault) {
        return element;
      }
      list.add(element);
    }
    return list;
  }

  private Object map(int row, Vector names) {
    Map<String, @Nullable Object> map = new LinkedHashMap<>();
    for (int i = starts[row]; i < starts[row + 1]; i++) {
      Object key = names.get(i);
      if (!(key instanceof String)) {
        return BAD_KEY;
      }
      Converter.put(map, key, elements == null ? null : elements.get(i));
    }
    for (Object value : map.values()) {
      if (value instanceof Converter.Fault) {
        return value;
      }
    }
    return map;
  }

  @Override
  boolean isSound(boolean @Nullable [] absent) {
    return (elements == null || elements.isSound(null)) && (keys == null || hasSoundKeys(keys));
  }

  private boolean hasSoundKeys(Vector names) {
    Set<Object> seen = new HashSet<>();
    for (int row = 0; row < size; row++) {
      seen = seen.isEmpty() ? seen : new HashSet<>();
      for (int i = starts[row]; i < starts[row + 1]; i++) {
        Object key = names.get(i);
        if (!(key instanceof String) || !seen.add(key)) {
          return false;
        }
      }
    }
    return true;
  }
}
