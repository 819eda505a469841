package dev.annoop.runtime.internal.spi.batch;

import dev.annoop.runtime.internal.spi.read.Condition;
import dev.annoop.runtime.internal.spi.row.Converter;
import dev.annoop.runtime.internal.spi.row.DataType;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The values of a dictionary, or of one column in a batch, each known by its place. Subclasses work
 * on numbers and text as they are stored.
 */
public abstract class ColumnValues {
  final DataType type;
  final int count;

  /** Those that have been converted, where they are kept. */
  private @Nullable Object @Nullable [] kept;

  private boolean dictionary;
  private @Nullable Boolean sound;

  ColumnValues(DataType type, int count) {
    this.type = type;
    this.count = count;
  }

  /** Values of any type. The function gives what a {@link Converter} takes. */
  public static ColumnValues of(DataType type, int count, IntFunction<@Nullable Object> raw) {
    return new ColumnValues(type, count) {
      @Override
      @Nullable Object convert(int place) {
        return Converter.convertOrFault(type, raw.apply(place));
      }
    };
  }

  /** Says that many rows share each value, so that each is converted and tested only once. */
  public final ColumnValues asDictionary() {
    dictionary = true;
    kept = new Object[count];
    return this;
  }

  final boolean isDictionary() {
    return dictionary;
  }

  /** A value of the field's type, or a fault. */
  abstract @Nullable Object convert(int place);

  final @Nullable Object get(int place) {
    @Nullable Object[] known = kept;
    if (known == null) {
      return convert(place);
    }
    Object value = known[place];
    return value == null ? keep(place, known) : value;
  }

  private @Nullable Object keep(int place, @Nullable Object[] known) {
    Object value = convert(place);
    // The user may change an array, so rows do not share one.
    known[place] = dictionary && value instanceof byte[] ? null : value;
    return value;
  }

  /** Whether every value fits the field. */
  final boolean isSound() {
    if (sound == null) {
      sound = allFit();
    }
    return sound;
  }

  boolean allFit() {
    kept = kept == null ? new Object[count] : kept;
    for (int place = 0; place < count; place++) {
      if (get(place) instanceof Converter.Fault) {
        return false;
      }
    }
    return true;
  }

  /** Tests sound values by their places. */
  IntPredicate matcher(Condition condition) {
    return place -> condition.matches(get(place));
  }
}
