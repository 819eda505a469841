package dev.annoop.runtime.internal.spi.read;

import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.BadRecordException;
import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.MalformedRecord;
import dev.annoop.runtime.internal.spi.row.Converter;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.rows.FieldReader;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Builds rows from a file's columns, once the format has set each column's converter. */
public final class RowBuilder {
  private static final Converter.Fault NO_KEY =
      new Converter.Fault(
          "the object has no such key. If it may be absent, give the field @Column(optional ="
              + " true)");

  public final DataType row;

  /** By the field's index. */
  public final Converter[] converters;

  /** Null where the format must give every row. */
  public @Nullable RowFilter filter;

  /**
   * Whether the format fills a {@code rest} field itself, so that a file needs no column for it.
   */
  public boolean fillsRest;

  /** Null unless the file is one of a table that numbers its columns. */
  private @Nullable FieldIds ids;

  private Set<Integer> inFolders = Collections.emptySet();

  public RowBuilder(DataType row) {
    this.row = row;
    this.converters = row.fields.stream().map(Converter::new).toArray(Converter[]::new);
    startFile(Collections.emptyMap());
  }

  /** The builder of a row inside this one, for the current file. */
  public RowBuilder inner(DataType type) {
    RowBuilder inner = new RowBuilder(type);
    inner.ids = ids;
    inner.startFile(Collections.emptyMap());
    return inner;
  }

  /** Has the next files' columns found by their numbers. */
  public void useIds(FieldIds table) {
    ids = table;
  }

  public boolean hasIds() {
    return ids != null;
  }

  /** Starts a file with its partition's values, by field index. The file's own column wins. */
  public void startFile(Map<Integer, @Nullable Object> folderValues) {
    inFolders = folderValues.keySet();
    for (int i = 0; i < converters.length; i++) {
      if (ids != null && !isInFolders(i)) {
        converters[i].whenAbsent(ids.defaultOf(row, i));
      } else {
        converters[i].whenAbsent(mayLack(i) ? folderValues.get(i) : NO_KEY);
      }
    }
    clear();
  }

  public boolean isInFolders(int field) {
    return inFolders.contains(field);
  }

  public boolean mayLack(int field) {
    return isInFolders(field)
        || (fillsRest && converters[field].type.column.rest())
        || converters[field].type.column.optional();
  }

  /** For each of a file's columns, the index of its field, or -1. Refuses a file that lacks one. */
  public int[] resolve(List<String> columns, IntFunction<@Nullable Integer> idOf)
      throws IOException {
    if (ids == null) {
      return new ColumnResolver(this, columns).checked().fields;
    }
    List<@Nullable Integer> stored =
        IntStream.range(0, columns.size()).mapToObj(idOf).collect(toList());
    // The partition of a file that a table has adopted wins over its column of that name.
    boolean isAdopted = stored.stream().allMatch(Objects::isNull);
    return IntStream.of(ids.resolve(row, columns, stored))
        .map(field -> isAdopted && isInFolders(field) ? -1 : field)
        .toArray();
  }

  /**
   * The converters, of which a format may replace some to give to {@link #build(FieldReader[])}.
   */
  public FieldReader[] readers() {
    return Arrays.copyOf(converters, converters.length, FieldReader[].class);
  }

  /** Starts a row in which no column is set. */
  public void clear() {
    for (Converter converter : converters) {
      converter.clear();
    }
  }

  public Object build() throws IOException {
    return build(converters);
  }

  /** A field that the format does not read itself has its converter among the readers. */
  public Object build(FieldReader[] readers) throws IOException {
    try {
      return row.read(readers);
    } catch (BadRecordException e) {
      throw new MalformedRecord(String.valueOf(e.getMessage()));
    } catch (RuntimeException e) {
      throw new FatalException("the constructor of " + row.javaClass.getSimpleName() + " threw", e);
    }
  }

  /** For a row inside another, whose converter then reports any fault. */
  public Object buildOrFault() {
    try {
      return build();
    } catch (IOException e) {
      return new Converter.Fault(e);
    }
  }

  /** Whether {@code --where} could rule out some of the file's rows by the range of this field. */
  public boolean isFilteredBy(int field) {
    return filter != null && filter.concerns(field);
  }

  /** Whether {@code --where} could match a row whose column lies between these raw values. */
  public boolean mayMatch(int field, Object least, Object greatest) {
    Object from = converters[field].fitOrFault(least);
    Object to = converters[field].fitOrFault(greatest);
    return filter == null
        || from == null
        || to == null
        || from instanceof Converter.Fault
        || to instanceof Converter.Fault
        || filter.mayMatch(field, from, to);
  }
}
