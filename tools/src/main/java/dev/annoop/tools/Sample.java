package dev.annoop.tools;

import static java.util.Objects.requireNonNull;

import dev.annoop.RowFormat;
import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.rows.RowField;
import dev.annoop.tools.InferredType.Basis;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the files so far show of their table: its format and the type of its rows. */
final class Sample {
  final InferredType row = new InferredType(Basis.CELL, null);

  /** That of the first file. Its delimiter is empty if the files' own differ. */
  private @Nullable RowSpec spec;

  private String first = "";
  int files;
  long rows;
  long badRows;

  /** Whether the user has said if there is a header. */
  private final boolean headerStated;

  Sample(boolean headerStated) {
    this.headerStated = headerStated;
  }

  RowSpec spec() throws Refusal {
    if (spec == null || row.kept().isEmpty()) {
      throw new Refusal("It has no columns that a field can take.");
    }
    return spec;
  }

  /**
   * Adds up to so many rows of a file, and shows each to the visitor. A file that fails adds
   * nothing, unless it may have bad records: then it adds the rows before the failure.
   */
  void add(RowFile file, long most, long mostBad, Reading.Visitor<Object[]> visitor)
      throws IOException {
    if (RowRules.isDelimited(file.spec.format)) {
      checkHeader(file);
    }
    FileShape shape = new FileShape(file);
    try {
      badRows +=
          file.read(
              shape.fields,
              mostBad,
              values -> {
                shape.add(values);
                // A binary file's first row gives the values of its folders.
                return visitor.visit(values) && shape.rows < most && !file.spec.isBinary();
              });
    } catch (IOException e) {
      if (mostBad > 0 && shape.rows > 0) {
        add(file, shape);
      }
      throw e;
    }
    add(file, shape);
  }

  private void add(RowFile file, FileShape shape) throws Refusal {
    if (!shape.own.fields.isEmpty()) {
      checkFormat(file);
      shape.own.fields.putAll(shape.folders.fields);
      row.widen(shape.own.from(file.name));
    }
    files++;
    rows += shape.rows;
  }

  /** The types of one file's columns, and of its folders'. */
  private static final class FileShape {
    /** Those whose types only their values can show. */
    final List<RowField> fields;

    final InferredType own;
    final InferredType folders;
    long rows;

    FileShape(RowFile file) {
      boolean binary = file.spec.isBinary();
      fields = binary ? file.inFolders : file.readable;
      own =
          file.spec.format == RowFormat.JSON
              ? new InferredType(Basis.JSON, null)
              : InferredType.ofColumns(file.columns, binary ? Basis.SCHEMA : Basis.CELL);
      folders = InferredType.ofColumns(file.inFolders, Basis.CELL);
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
          column.widen(ValueTypes.ofCell((String) values[i]));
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
