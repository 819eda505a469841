package dev.annoop.tools.infer;

import static java.util.Objects.requireNonNull;

import dev.annoop.RowFormat;
import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.internal.spi.table.RowFile;
import dev.annoop.runtime.internal.spi.table.Table;
import dev.annoop.runtime.rows.RowField;
import dev.annoop.tools.infer.InferredType.Basis;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the files so far show of their table: its format and the type of its rows. */
public final class Sample {
  public final InferredType row = new InferredType(Basis.CELL, null);

  /** The first file's format. Its delimiter is empty if the files have different ones. */
  private @Nullable RowSpec spec;

  private final Map<String, Integer> folderScales = new HashMap<>();
  private String first = "";
  public int files;
  public long rows;
  public long badRows;

  /** Whether the user has said if there is a header. */
  private final boolean headerStated;

  public Sample(boolean headerStated) {
    this.headerStated = headerStated;
  }

  public RowSpec spec() throws Refusal {
    if (spec == null || row.kept().isEmpty()) {
      throw new Refusal("It has no columns that a field can take.");
    }
    return spec;
  }

  /**
   * The sentence that says what the types rest on, with the words that lead from the rows to their
   * files.
   */
  public String basis(String between, String ofFiles) throws Refusal {
    return spec().isBinary()
        ? "The types are those of " + ofFiles + "."
        : "The types are inferred from " + Sizes.count(rows, "row") + between + ofFiles + ".";
  }

  /**
   * Adds up to {@code most} rows of a file, and shows each to the visitor. A file that fails adds
   * nothing, unless it may have bad records: then it adds the rows before the failure.
   */
  public void add(RowFile file, long most, long mostBad, Table.Visitor<Object[]> visitor)
      throws IOException {
    if (RowRules.isDelimited(file.spec.format)) {
      checkHeader(file);
    }
    FileTypes types = new FileTypes(file);
    try {
      badRows +=
          file.read(
              types.fields,
              mostBad,
              values -> {
                types.add(values);
                // A binary file's first row gives the values of its folders.
                return visitor.visit(values) && types.rows < most && !file.spec.isBinary();
              });
    } catch (IOException e) {
      if (mostBad > 0 && types.rows > 0) {
        add(file, types);
      }
      throw e;
    }
    add(file, types);
  }

  private void add(RowFile file, FileTypes types) throws Refusal {
    if (!types.own.fields.isEmpty()) {
      checkFormat(file);
      if (RowRules.isDelimited(file.spec.format)
          && !headerStated
          && !row.fields.isEmpty()
          && Collections.disjoint(
              ColumnNames.match(types.own.fields.keySet(), row.fields.keySet()).values(),
              row.fields.keySet())) {
        throw Refusal.of(
            "The first lines of %s and %s have no name in common, so one may be no header. Give"
                + " each file a header, or say --header=true if they are.",
            first, file.name);
      }
      types.own.fields.putAll(types.folders.fields);
      row.widen(types.own.from(file.name));
    }
    files++;
    rows += types.rows;
  }

  /** The types of one file's columns, and of its folders'. */
  private final class FileTypes {
    /** The columns that must be read, since only their values show their types. */
    final List<RowField> fields;

    final InferredType own;
    final InferredType folders;
    long rows;

    FileTypes(RowFile file) {
      boolean binary = file.spec.isBinary();
      fields = binary ? file.inFolders : file.readable;
      Basis basis = binary ? Basis.SCHEMA : Basis.CELL;
      own =
          file.spec.format == RowFormat.JSON
              ? new InferredType(Basis.JSON, null)
              : InferredType.ofColumns(file.columns, basis);
      folders = InferredType.ofColumns(file.inFolders, Basis.CELL);
    }

    /**
     * Two folders must not become one, as those of 1.1 and 1.10 would, and those of null and empty
     * text.
     */
    private boolean isText(String column, @Nullable String value) {
      if (value == null || !folders.fields.containsKey(column)) {
        return false;
      }
      int scale = value.matches("-?\\d+\\.\\d+") ? value.length() - value.indexOf('.') : 0;
      return value.isEmpty() || folderScales.computeIfAbsent(column, any -> scale) != scale;
    }

    void add(Object[] values) throws IOException {
      rows++;
      for (int i = 0; i < values.length; i++) {
        String name = fields.get(i).name();
        if (fields.get(i).rest()) {
          own.widen(ValueTypes.ofJson((String) values[i]));
          continue;
        }
        InferredType column =
            requireNonNull((folders.fields.containsKey(name) ? folders : own).fields.get(name));
        if (column.type != String.class) {
          column.widen(
              isText(name, (String) values[i])
                  ? new InferredType(Basis.CELL, String.class)
                  : ValueTypes.ofCell((String) values[i]));
        }
      }
    }
  }

  private void checkHeader(RowFile file) throws Refusal {
    if (file.spec.header
        && !headerStated
        && file.columns.stream()
            .map(column -> ValueTypes.ofCell(column.name()).type)
            .anyMatch(type -> type != null && type != String.class)) {
      throw Refusal.of(
          "The first line of %s has a number or a date, so it may be no header. Say --header=true"
              + " or --header=false.",
          file.name);
    }
  }

  /** One {@code @InputRows} must read all of the files. */
  private void checkFormat(RowFile file) throws Refusal {
    if (spec == null) {
      spec = file.spec;
      first = file.name;
    } else if (findsSeparator(spec) && findsSeparator(file.spec)) {
      spec = spec.delimiter.equals(file.spec.delimiter) ? spec : spec.withDelimiter("");
    } else if (spec.format != file.spec.format) {
      throw Refusal.of(
          "It has files in %s and in %s, such as %s and %s. Name those of one format.",
          spec.format, file.spec.format, first, file.name);
    } else if (spec.header != file.spec.header || !spec.delimiter.equals(file.spec.delimiter)) {
      throw Refusal.of(
          "%s and %s differ in their separator, or in having a header. Name the files of one kind.",
          first, file.name);
    }
  }

  /** Whether a job would find each file's separator from its header. */
  private static boolean findsSeparator(RowSpec spec) {
    return RowRules.isDelimited(spec.format) && spec.header && spec.dialect == null;
  }
}
