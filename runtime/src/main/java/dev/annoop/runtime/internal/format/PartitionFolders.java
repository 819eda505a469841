package dev.annoop.runtime.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.annoop.internal.PartitionTerm;
import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.input.list.FileFilter;
import dev.annoop.runtime.internal.settings.OutputSpec;
import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.MalformedRecord;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.read.ColumnResolver;
import dev.annoop.runtime.internal.spi.read.Condition;
import dev.annoop.runtime.internal.spi.read.RowFilter;
import dev.annoop.runtime.internal.spi.row.Converter;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.Kind;
import dev.annoop.runtime.internal.spi.row.Times;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Folders such as {@code day=2027-01-01/country=DE}, in Hive's spelling. That has none for empty
 * text, and Spark refuses a whole table for one {@code country=}. So such rows go to the folder for
 * null, as Spark's own do, in a file with {@code .country=} in its name.
 */
public final class PartitionFolders {
  private static final String NULL = "__HIVE_DEFAULT_PARTITION__";
  private static final String ESCAPED = "\"#%'*/:=?\\{[]^\u007F";
  private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})++");

  private static final Pattern EMPTY_IN_FILE = Pattern.compile("\\.([^.=]+=)(?=\\.)");

  /** The bytes that file systems allow in a name. */
  private static final int LONGEST_NAME = 255;

  private static final int MOST_PLACES_KEPT = 10_000;

  private final DataType row;
  private final Map<List<@Nullable Object>, Place> places = new HashMap<>();
  private final List<DataType.Field> fields;

  // Neighbouring rows are often of one partition.
  private final @Nullable Object[] lastValues;
  private @Nullable Place last;

  /** Where a task's file for one partition lies. */
  public static final class Place {
    public static final Place TOP = new Place("", "");

    /** A relative path. */
    public final String folder;

    /** What the file's name has before its suffix. */
    public final String mark;

    /** Differs for each place. */
    public final String id;

    private Place(String folder, String mark) {
      this.folder = folder;
      this.mark = mark;
      this.id = folder + "/" + mark;
    }
  }

  public PartitionFolders(DataType row, List<String> fields) {
    this.row = row;
    this.fields = fields.stream().map(name -> row.field(name).get()).collect(toList());
    this.lastValues = new Object[fields.size()];
  }

  /** Null unless the output is partitioned in a way that folders can be. */
  public static @Nullable PartitionFolders of(OutputSpec output) throws Refusal {
    return output.partitionBy.isEmpty()
            || !output.partitionBy.stream()
                .map(PartitionTerm::of)
                .allMatch(PartitionTerm::isIdentity)
        ? null
        : new PartitionFolders(DataType.ofRow(output.value), output.partitionBy);
  }

  public int depth() {
    return fields.size();
  }

  /**
   * The values of a relative path's partition folders, as far down as it goes. They are equal for
   * all spellings of one partition. Only a file's name can tell empty text from null.
   *
   * @throws MalformedRecord if a folder is not the column's, or its value is not one of the field's
   */
  public List<@Nullable Object> valuesOf(String path, boolean isFile) throws IOException {
    String[] names = path.split("/", -1);
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < Math.min(names.length, fields.size()); i++) {
      DataType.Field column = fields.get(i);
      String[] parts = names[i].split("=", 2);
      if (parts.length < 2 || !unescape(parts[0]).equals(column.name)) {
        throw new MalformedRecord(
            Escapes.show(names[i]) + " is no folder of the column " + column.name);
      }
      Object raw = rawValue(parts[1], column.type);
      Object value = raw == null ? null : Converter.convert(column.type, raw);
      boolean empty =
          "".equals(value)
              || (value == null
                  && isFile
                  && names[names.length - 1].contains(mark(fields.get(i)) + "."));
      if (empty) {
        values.add(isFile ? "" : null);
      } else {
        values.add(value instanceof BigDecimal ? ((BigDecimal) value).stripTrailingZeros() : value);
      }
    }
    return values;
  }

  private String mark(DataType.Field field) {
    return "." + prefix(field).replace(".", escape('.'));
  }

  /** Spark and Hive write an instant's folder with no zone, which is taken for UTC. */
  private static @Nullable Object rawValue(String spelling, DataType type) throws IOException {
    if (spelling.equals(NULL)
        || (type.kind != Kind.STRING
            && (spelling.isEmpty() || (spelling.equals("NULL") && type.kind != Kind.ENUM)))) {
      return null;
    }
    return type.kind == Kind.INSTANT && type.pattern == null
        ? Times.inUtcUnlessZoned(unescape(spelling))
        : unescape(spelling);
  }

  /** The row as the files hold it. */
  public DataType stored() {
    return row.without(fields);
  }

  /** What the folders' names start with, from the outer one in. */
  public List<String> prefixes() {
    return fields.stream().map(this::prefix).collect(toList());
  }

  private String prefix(DataType.Field field) {
    return escape(field.name) + "=";
  }

  public Place of(Object value) {
    Place known = last;
    // In case this row's values are refused.
    last = null;
    boolean same = true;
    for (int i = 0; i < lastValues.length; i++) {
      Object field = row.get(value, fields.get(i));
      same &= Objects.equals(field, lastValues[i]);
      lastValues[i] = field;
    }
    if (known == null || !same) {
      known = places.get(Arrays.asList(lastValues));
    }
    if (known == null) {
      known = place(lastValues);
      if (places.size() < MOST_PLACES_KEPT) {
        places.put(Arrays.asList(lastValues.clone()), known);
      }
    }
    last = known;
    return known;
  }

  private Place place(@Nullable Object[] values) {
    return new Place(
        IntStream.range(0, values.length)
            .mapToObj(i -> name(fields.get(i), values[i]))
            .collect(joining("/")),
        IntStream.range(0, values.length)
            .filter(i -> "".equals(values[i]))
            .mapToObj(i -> mark(fields.get(i)))
            .collect(joining()));
  }

  private String name(DataType.Field field, @Nullable Object value) {
    String name =
        prefix(field) + (value == null || value.equals("") ? NULL : text(field.type, value));
    if (name.getBytes(UTF_8).length > LONGEST_NAME) {
      throw new IllegalArgumentException(
          String.format(
              "The partition %s is longer than the %s bytes that a folder's name can have.",
              Escapes.show(name), LONGEST_NAME));
    }
    return name;
  }

  private static String text(DataType type, Object value) {
    String plain = type.text(value);
    String text = escape(type.isIsoDateTime() ? plain.replace('T', ' ') : plain);
    // Readers would take these for null, or pass over the folder.
    boolean misleading =
        text.equals(NULL) || text.equalsIgnoreCase("null") || FileNames.isHidden("=" + text);
    int end = text.length() - 1;
    return misleading ? text.substring(0, end) + escape(text.charAt(end)) : text;
  }

  private static String escape(String text) {
    StringBuilder escaped = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < ' ' || ESCAPED.indexOf(c) >= 0) {
        escaped.append(escape(c));
      } else {
        escaped.append(c);
      }
    }
    return escaped.toString();
  }

  private static String escape(char c) {
    return String.format(Locale.ROOT, "%%%02X", (int) c);
  }

  /**
   * Conditions on folders where no row gives the columns' types. Each compares numbers or dates if
   * its values are those, and otherwise text. A file in no such folder is refused.
   */
  public static FileFilter.Pruner pruner(List<String> conditions) throws Refusal {
    List<FileFilter.Pruner> each = new ArrayList<>();
    for (String condition : conditions) {
      DataType row = Condition.rowFor(condition);
      RowFilter filter = new RowFilter(Collections.singletonList(condition), row);
      each.add(
          path -> {
            Map<Integer, @Nullable Object> values = valuesIn(path, row);
            boolean isFile = !path.endsWith("/");
            if (isFile && values.isEmpty()) {
              throw Refusal.of(
                  "--where %s names no partition column of %s.", Escapes.show(condition), path);
            }
            return filter.mayHold(values, isFile);
          });
    }
    return path -> {
      for (FileFilter.Pruner one : each) {
        if (!one.mayHold(path)) {
          return false;
        }
      }
      return true;
    };
  }

  /** By the field's index, the raw values that a file's folders give. The nearest folder wins. */
  public static Map<Integer, @Nullable Object> valuesIn(String path, DataType row)
      throws IOException {
    Map<Integer, @Nullable Object> values = new TreeMap<>();
    for (String folder : namedFolders(path)) {
      String[] parts = folder.split("=", 2);
      int field = ColumnResolver.fieldFor(row, unescape(parts[0]));
      if (field >= 0 && !row.fields.get(field).type.kind.isNested()) {
        values.put(field, rawValue(parts[1], row.fields.get(field).type));
      }
    }
    return values;
  }

  /** The columns that a file's folders give, from the outer one in. */
  public static List<String> columnsIn(String path) throws IOException {
    Set<String> columns = new LinkedHashSet<>();
    for (String folder : namedFolders(path)) {
      columns.add(unescape(folder.split("=", 2)[0]));
    }
    return new ArrayList<>(columns);
  }

  /** The path's {@code name=value} folders, then the file name's marks for empty text. */
  private static List<String> namedFolders(String path) {
    List<String> named = new ArrayList<>();
    if (path.indexOf('=') >= 0) {
      int name = path.lastIndexOf('/') + 1;
      Arrays.stream(path.substring(0, name).split("/"))
          .filter(folder -> folder.indexOf('=') > 0)
          .forEach(named::add);
      for (Matcher empty = EMPTY_IN_FILE.matcher(path.substring(name)); empty.find(); ) {
        named.add(empty.group(1));
      }
    }
    return named;
  }

  /** Some writers escape each byte of a character's UTF-8. */
  private static String unescape(String text) throws IOException {
    StringBuffer plain = new StringBuffer();
    Matcher escapes = ESCAPES.matcher(text);
    while (escapes.find()) {

      escapes.appendReplacement(
          plain, Matcher.quoteReplacement(URLDecoder.decode(escapes.group(), "UTF-8")));
    }
    return escapes.appendTail(plain).toString();
  }
}
