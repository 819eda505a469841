package dev.annoop.runtime.internal.spi.table;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.rows.RowCodec;
import dev.annoop.runtime.rows.RowField;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One file of a {@link Table}, with the columns that it shows. */
public abstract class RowFile {
  /** The path that messages show. */
  public final String name;

  /** The file, or the copy of an archive's member. */
  public final Piece piece;

  public final RowSpec spec;

  /** The file's own columns. */
  public final List<RowField> columns;

  /** The columns that its folders give, and that it lacks itself. */
  public final List<RowField> inFolders;

  /** The columns of both kinds that a field can take. */
  public final List<RowField> readable;

  /** The paths of the other columns, at any depth. */
  public final List<String> unreadable = new ArrayList<>();

  protected RowFile(
      String name,
      Piece piece,
      RowSpec spec,
      List<RowField> columns,
      List<String> partitionColumns) {
    this.name = name;
    this.piece = piece;
    this.spec = spec;
    this.columns = columns;
    List<RowField> all = new ArrayList<>(columns);
    for (String folder : partitionColumns) {
      String key = RowRules.matchKey(folder);
      if (all.stream().noneMatch(own -> !own.rest() && RowRules.matchKey(own.name()).equals(key))) {
        all.add(RowCodec.field(folder, String.class));
      }
    }
    inFolders = all.subList(columns.size(), all.size());
    readable = readable(all, "");
  }

  private List<RowField> readable(List<RowField> all, String outer) {
    Map<String, Long> names = all.stream().collect(groupingBy(RowField::name, counting()));
    List<RowField> kept = new ArrayList<>();
    for (RowField column : all) {
      List<RowField> inner = readable(column.inner(), outer + column.name() + ".");
      boolean named = !column.name().isEmpty() && names.getOrDefault(column.name(), 0L) == 1;
      if (!(named || column.rest())
          || column.classes.contains(Void.class)
          || (column.classes.contains(Object[].class) && inner.isEmpty())) {
        unreadable.add(outer + column.name());
      } else {
        // The copy drops the pattern, which is only there to tell Hive how the column is stored.
        kept.add(
            RowCodec.field(column.name(), column.classes.toArray(new Class<?>[0]))
                .optional(column.optional())
                .precision(column.precision())
                .scale(column.scale())
                .rest(column.rest())
                .inner(inner));
      }
    }
    return kept;
  }

  /** Whether it is in an archive. */
  public boolean isMember() {
    return false;
  }

  /**
   * Visits the rows, each with a value for each of the fields.
   *
   * @param mostBad how many bad records it may pass over
   * @return how many it has passed over
   */
  public abstract long read(List<RowField> fields, long mostBad, Table.Visitor<Object[]> visitor)
      throws IOException;
}
