package dev.annoop.runtime.internal.avro;

import static java.util.stream.Collectors.toList;

import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.format.StoredFile;
import dev.annoop.runtime.internal.spi.format.TableSchema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.JsonProperties;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileConstants;

/**
 * The one schema by which Avro's own rules read all of a table's files. Hive needs it, since the
 * schema that Hive makes from a list of columns has their names in lower case, and matches no
 * other.
 */
final class AvroTableSchema implements TableSchema {
  private static final List<Schema.Type> NUMBERS =
      Arrays.asList(Schema.Type.INT, Schema.Type.LONG, Schema.Type.FLOAT, Schema.Type.DOUBLE);

  private final Set<String> stored = new LinkedHashSet<>();

  private final Set<String> leftOut = new LinkedHashSet<>();

  @Override
  public Set<String> leftOut() {
    return leftOut;
  }

  @Override
  public void add(StoredFile file) throws IOException {
    stored.add(String.valueOf(new AvroBlocks(file).metadata.get(DataFileConstants.SCHEMA)));
  }

  @Override
  public String json(Predicate<String> wanted) throws Refusal {
    try {
      List<Schema> records =
          stored.stream()
              .map(text -> new Schema.Parser().setValidateDefaults(false).parse(text))
              .collect(toList());
      for (Schema record : records) {
        Set<String> names = new HashSet<>();
        record.getFields().stream()
            .filter(
                field -> !names.add(lowerCase(field)) || !isPlain(field.schema(), new HashSet<>()))
            .forEach(field -> leftOut.add(field.name()));
      }
      Schema table = record(records, name -> wanted.test(name) && !leftOut.contains(name));
      if (table.getFields().isEmpty()) {
        throw new Refusal("It has no columns that Hive can take.");
      }
      return table.toString();
    } catch (AvroRuntimeException e) {
      throw new Refusal("No one Avro schema reads all of its files: " + e.getMessage());
    }
  }

  private static String lowerCase(Schema.Field field) {
    return field.name().toLowerCase(Locale.ROOT);
  }

  /** Whether it neither holds itself nor is a choice of several types. */
  private static boolean isPlain(Schema type, Set<String> enclosing) {
    List<Schema> branches = AvroColumns.branches(type);
    if (branches.size() != 1) {
      return false;
    }
    Schema only = branches.get(0);
    switch (only.getType()) {
      case ARRAY:
        return isPlain(only.getElementType(), enclosing);
      case MAP:
        return isPlain(only.getValueType(), enclosing);
      case RECORD:
        Set<String> within = new HashSet<>(enclosing);
        return within.add(only.getFullName())
            && only.getFields().stream().allMatch(field -> isPlain(field.schema(), within));
      default:
        return true;
    }
  }

  /** A field that some records lack is null there. Its other spellings are its aliases. */
  private static Schema record(List<Schema> records, Predicate<String> wanted) throws Refusal {
    Set<String> ambiguous = new HashSet<>();
    for (Schema record : records) {
      Set<String> keys = new HashSet<>();
      record.getFields().stream()
          .map(field -> RowRules.matchKey(field.name()))
          .filter(key -> !keys.add(key))
          .forEach(ambiguous::add);
    }
    Map<String, List<Schema.Field>> columns = new LinkedHashMap<>();
    for (Schema record : records) {
      for (Schema.Field field : record.getFields()) {
        String key = RowRules.matchKey(field.name());
        if (wanted.test(field.name())) {
          columns
              .computeIfAbsent(ambiguous.contains(key) ? field.name() : key, k -> new ArrayList<>())
              .add(field);
        }
      }
    }
    List<Schema.Field> fields = new ArrayList<>();
    for (List<Schema.Field> column : columns.values()) {
      String name = column.get(0).name();
      Schema type =
          merge(
              name,
              column.stream().map(Schema.Field::schema).collect(toList()),
              column.size() < records.size());
      Schema.Field field =
          new Schema.Field(name, type, null, type.isUnion() ? JsonProperties.NULL_VALUE : null);
      column.stream()
          .map(Schema.Field::name)
          .filter(own -> !own.equals(name))
          .forEach(field::addAlias);
      fields.add(field);
    }
    Schema first = records.get(0);
    return aliased(
        Schema.createRecord(first.getName(), null, first.getNamespace(), false, fields), records);
  }

  private static Schema aliased(Schema named, List<Schema> others) {
    others.stream()
        .filter(other -> !other.getFullName().equals(named.getFullName()))
        .forEach(
            other ->
                named.addAlias(
                    other.getName(), other.getNamespace() == null ? "" : other.getNamespace()));
    return named;
  }

  private static Schema merge(String column, List<Schema> types, boolean optional) throws Refusal {
    Schema merged =
        mergeValues(
            column,
            types.stream().map(type -> AvroColumns.branches(type).get(0)).collect(toList()));
    return optional || types.stream().anyMatch(Schema::isNullable)
        ? Schema.createUnion(Schema.create(Schema.Type.NULL), merged)
        : merged;
  }

  private static Schema mergeValues(String column, List<Schema> types) throws Refusal {
    Schema first = types.get(0);
    if (types.stream().allMatch(type -> type.getType() == first.getType())) {
      switch (first.getType()) {
        case RECORD:
          return record(types, name -> true);
        case ARRAY:
          return Schema.createArray(
              merge(column, types.stream().map(Schema::getElementType).collect(toList()), false));
        case MAP:
          return Schema.createMap(
              merge(column, types.stream().map(Schema::getValueType).collect(toList()), false));
        case ENUM:
          List<String> symbols =
              types.stream()
                  .flatMap(type -> type.getEnumSymbols().stream())
                  .distinct()
                  .collect(toList());
          return aliased(
              Schema.createEnum(first.getName(), null, first.getNamespace(), symbols), types);
        case STRING:
          return Schema.create(Schema.Type.STRING);
        default:
          break;
      }
    }
    if (types.stream().allMatch(first::equals)) {
      return first;
    }
    if (types.stream()
        .allMatch(
            type -> NUMBERS.contains(type.getType()) && type.getProp("logicalType") == null)) {
      boolean whole =
          types.stream()
              .allMatch(
                  type -> NUMBERS.indexOf(type.getType()) <= NUMBERS.indexOf(Schema.Type.LONG));
      return Schema.create(whole ? Schema.Type.LONG : Schema.Type.DOUBLE);
    }
    throw Refusal.of(
        "No one Avro schema reads all of its files: the column %s has the types %s.",
        Escapes.show(column), new LinkedHashSet<>(types));
  }
}
