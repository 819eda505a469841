package dev.annoop.runtime.internal.parquet.read;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.parquet.page.ChunkReader;
import dev.annoop.runtime.internal.parquet.page.StoredValues;
import dev.annoop.runtime.internal.spi.batch.CollectionVector;
import dev.annoop.runtime.internal.spi.batch.ColumnValues;
import dev.annoop.runtime.internal.spi.batch.RowVector;
import dev.annoop.runtime.internal.spi.batch.ScalarVector;
import dev.annoop.runtime.internal.spi.batch.Vector;
import java.util.List;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * A column at any depth, which fills its vector from the entries of the leaves below it. The levels
 * of any one of those say which of its values are null, and where its lists end.
 */
abstract class ColumnNode {
  /** The levels of a place in the schema. */
  static final class Depth {
    static final Depth TOP = new Depth(0, 0, 0);

    /** How many lists and maps lie around it. */
    final int repetition;

    /** The definition level of an entry in which the innermost of those has an element. */
    final int listed;

    /** The definition level of an entry in which it is not null. */
    final int defined;

    private Depth(int repetition, int listed, int defined) {
      this.repetition = repetition;
      this.listed = listed;
      this.defined = defined;
    }

    /** Returns 1 if an entry with these levels starts a value here, or else 0. */
    int isStartedBy(int itsRepetition, int itsDefinition) {
      return 1 - (below(repetition, itsRepetition) | below(itsDefinition, listed));
    }

    /** The depth of a column inside this one. */
    Depth of(Type child) {
      if (child.isRepetition(Type.Repetition.REPEATED)) {
        return new Depth(repetition + 1, defined + 1, defined + 1);
      }
      return child.isRepetition(Type.Repetition.OPTIONAL)
          ? new Depth(repetition, listed, defined + 1)
          : this;
    }
  }

  /** The part of the file's column that is read. */
  final Type type;

  final ChunkReader leaf;
  final Depth depth;

  // What findRows has found. The nulls are null if there are none.
  int rows;
  boolean @Nullable [] nulls;
  int[] starts = {0};
  private boolean[] flags = {};

  ColumnNode(Type type, ChunkReader leaf, Depth depth) {
    this.type = type;
    this.leaf = leaf;
    this.depth = depth;
  }

  abstract Vector vector();

  /** Fills the vector, after the leaves have loaded their batch. */
  abstract void fill();

  /** Counts its values, and finds which are null and where the elements of each would start. */
  final void findRows(Depth element) {
    int entries = leaf.entries;
    if (flags.length < entries) {
      flags = new boolean[2 * entries];
      starts = new int[flags.length + 1];
    }
    boolean repeats = leaf.column.getMaxRepetitionLevel() > 0;
    int[] repetitions = leaf.repetitions;
    int[] definitions = leaf.definitions;
    boolean allDefined = leaf.allDefined;
    int[] firsts = starts;
    boolean[] isNull = flags;
    int anyNull = 0;
    int row = 0;
    int elements = 0;
    for (int i = 0; i < entries; i++) {
      int repetition = repeats ? repetitions[i] : 0;
      int definition = allDefined ? Integer.MAX_VALUE : definitions[i];
      int absent = below(definition, depth.defined);
      int startsRow = depth.isStartedBy(repetition, definition);
      // What is written for an entry that starts no row is overwritten by the next that does.
      firsts[row] = elements;
      isNull[row] = absent != 0;
      anyNull |= startsRow & absent;
      row += startsRow;
      elements += element.isStartedBy(repetition, definition);
    }
    firsts[row] = elements;
    rows = row;
    nulls = anyNull != 0 ? flags : null;
  }

  /** Returns 1 if a level is below a bound, or else 0. A branch on it could not be predicted. */
  private static int below(int level, int bound) {
    return (level - bound) >>> 31;
  }

  static final class Scalar extends ColumnNode {
    final Scalars meaning;
    private final ScalarVector vector;
    private int[] places = {};

    // The last dictionary, which all batches of its row group share.
    private @Nullable StoredValues stored;
    private @Nullable ColumnValues dictionary;

    Scalar(Type type, ChunkReader leaf, Depth depth, Scalars meaning) {
      super(type, leaf, depth);
      this.meaning = meaning;
      this.vector = new ScalarVector(meaning.wanted);
    }

    @Override
    Vector vector() {
      return vector;
    }

    @Override
    void fill() {
      boolean hasIds = leaf.hasIds();
      if (hasIds && stored != leaf.values) {
        stored = leaf.values;
        dictionary = meaning.of(stored).asDictionary();
      }
      ColumnValues values = hasIds ? requireNonNull(dictionary) : meaning.of(leaf.values);
      if (!leaf.allDefined) {
        fillWithNulls(values, hasIds);
      } else if (hasIds) {
        vector.set(values, leaf.ids, leaf.entries, false);
      } else {
        vector.set(values);
      }
    }

    private void fillWithNulls(ColumnValues values, boolean hasIds) {
      places = places.length < leaf.entries ? new int[2 * leaf.entries] : places;
      int[] target = places;
      int[] definitions = leaf.definitions;
      int[] ids = leaf.ids;
      int defined = depth.defined;
      int listed = depth.listed;
      int row = 0;
      int value = 0;
      for (int i = 0, entries = leaf.entries; i < entries; i++) {
        int isNull = below(definitions[i], defined);
        // A null's place has all bits set.
        target[row] = (hasIds ? ids[value] : value) | -isNull;
        value += 1 - isNull;
        row += 1 - below(definitions[i], listed);
      }
      vector.set(values, places, row, value < row);
    }
  }

  static final class Row extends ColumnNode {
    private final List<ColumnNode> children;
    private final RowVector vector;

    Row(Type type, Depth depth, List<ColumnNode> children, RowVector vector) {
      super(type, children.get(0).leaf, depth);
      this.children = children;
      this.vector = vector;
    }

    @Override
    Vector vector() {
      return vector;
    }

    @Override
    void fill() {
      children.forEach(ColumnNode::fill);
      if (leaf.allDefined && leaf.column.getMaxRepetitionLevel() == depth.repetition) {
        vector.set(leaf.entries, null);
      } else {
        findRows(depth);
        vector.set(rows, nulls);
      }
    }
  }

  /** A list or a map. */
  static final class Repeated extends ColumnNode {
    private final Depth element;
    private final List<ColumnNode> children;
    private final CollectionVector vector;

    Repeated(
        Type type, Depth depth, Depth element, List<ColumnNode> children, CollectionVector vector) {
      super(type, children.get(0).leaf, depth);
      this.element = element;
      this.children = children;
      this.vector = vector;
    }

    @Override
    Vector vector() {
      return vector;
    }

    @Override
    void fill() {
      children.forEach(ColumnNode::fill);
      findRows(element);
      vector.set(rows, starts, nulls);
    }
  }
}
