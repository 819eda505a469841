package dev.annoop.runtime.internal.parquet.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The schema that Arrow's writers add to a file's metadata, for the types that Parquet lacks. It is
 * a FlatBuffers message in Base64. Here a table or a vector is known by its offset in the message.
 */
public final class ArrowSchema {
  public static final String KEY = "ARROW:schema";

  // The places of members in Arrow's tables Message, Schema, Field, Duration, DictionaryEncoding
  // and Int.
  private static final int HEADER = 2;
  private static final int FIELDS = 1;
  private static final int TYPE_TAG = 2;
  private static final int TYPE = 3;
  private static final int DICTIONARY = 4;
  private static final int CHILDREN = 5;
  private static final int UNIT = 0;
  private static final int INDEX_TYPE = 1;
  private static final int IS_ORDERED = 2;
  private static final int BIT_WIDTH = 0;

  private static final int DURATION_TAG = 18;
  private static final ChronoUnit[] UNITS = {
    ChronoUnit.SECONDS, ChronoUnit.MILLIS, ChronoUnit.MICROS, ChronoUnit.NANOS
  };

  private final ByteBuffer message;
  private final int fields;

  public ArrowSchema(String encoded) {
    message = ByteBuffer.wrap(Base64.getDecoder().decode(encoded)).order(ByteOrder.LITTLE_ENDIAN);
    // The message follows its length, and since Arrow 0.15 a marker before that.
    int root = follow(message.getInt(0) == -1 ? 2 * Integer.BYTES : Integer.BYTES);
    fields = follow(member(follow(member(root, HEADER)), FIELDS));
  }

  /**
   * Equal only for schemas of the same fields. Offsets point forwards, so all that describes the
   * fields follows their vector. Writers put the schema's own metadata before it.
   */
  public String fieldBytes() {
    int end = message.limit();
    while (end > fields && message.get(end - 1) == 0) {
      end--;
    }
    return new String(message.array(), fields, end - fields, ISO_8859_1);
  }

  /**
   * For each field, an entry for each of its columns: the unit of a duration, or null for another
   * type.
   */
  List<List<@Nullable ChronoUnit>> durations() {
    List<List<@Nullable ChronoUnit>> all = new ArrayList<>();
    for (int field : tables(fields)) {
      List<@Nullable ChronoUnit> units = new ArrayList<>();
      for (int leaf : leaves(field)) {
        int tag = member(leaf, TYPE_TAG);
        units.add(tag != 0 && message.get(tag) == DURATION_TAG ? unitOf(leaf) : null);
      }
      all.add(units);
    }
    return all;
  }

  private ChronoUnit unitOf(int duration) {
    int unit = member(follow(member(duration, TYPE)), UNIT);
    return unit == 0 ? ChronoUnit.MILLIS : UNITS[message.getShort(unit)];
  }

  /**
   * Whether a column could not take another dictionary: one whose order is that of its categories,
   * or whose narrow indexes more entries would overflow.
   */
  public boolean needsItsDictionaries() {
    for (int field : tables(fields)) {
      for (int leaf : leaves(field)) {
        int dictionary = member(leaf, DICTIONARY);
        if (dictionary != 0 && isOrderedOrNarrow(follow(dictionary))) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean isOrderedOrNarrow(int dictionary) {
    int ordered = member(dictionary, IS_ORDERED);
    int index = member(dictionary, INDEX_TYPE);
    return (ordered != 0 && message.get(ordered) != 0)
        || (index != 0 && message.getInt(member(follow(index), BIT_WIDTH)) < Integer.SIZE);
  }

  private List<Integer> leaves(int field) {
    List<Integer> leaves = new ArrayList<>();
    int children = member(field, CHILDREN);
    if (children != 0) {
      tables(follow(children)).forEach(child -> leaves.addAll(leaves(child)));
    }
    if (leaves.isEmpty()) {
      leaves.add(field);
    }
    return leaves;
  }

  private List<Integer> tables(int vector) {
    List<Integer> tables = new ArrayList<>();
    for (int i = 1; i <= message.getInt(vector); i++) {
      tables.add(follow(vector + i * Integer.BYTES));
    }
    return tables;
  }

  private int follow(int pointer) {
    int distance = message.getInt(pointer);
    if (distance <= 0) {
      throw new IllegalArgumentException("Arrow's schema has an offset that points backwards.");
    }
    return pointer + distance;
  }

  /** Where a table's member lies, or 0 if it has its default value. */
  private int member(int table, int place) {
    int layout = table - message.getInt(table);
    int entry = Short.BYTES * (2 + place);
    int offset = entry < message.getShort(layout) ? message.getChar(layout + entry) : 0;
    return offset == 0 ? 0 : table + offset;
  }
}
