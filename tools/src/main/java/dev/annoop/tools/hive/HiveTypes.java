package dev.annoop.tools.hive;

import static java.util.Objects.requireNonNull;

import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.row.Kind;
import dev.annoop.tools.infer.InferredType;
import dev.annoop.tools.infer.InferredType.Basis;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Hive's types for a table's columns, with a comment on each that is left out or changed. */
final class HiveTypes {
  private static final int LEAST_SCALE = 10;

  final StringBuilder comments = new StringBuilder();

  /**
   * The types for a format whose columns go by name. A column is left out if Hive could take part
   * of its name for syntax.
   */
  Map<String, String> ofFields(Map<String, InferredType> fields, String outer) throws Refusal {
    Map<String, String> types = new LinkedHashMap<>();
    for (Map.Entry<String, InferredType> field : fields.entrySet()) {
      String name = field.getKey();
      for (String spelling : field.getValue().spellings) {
        if (!spelling.equalsIgnoreCase(name)) {
          throw HiveTable.misread(
              "the column " + Escapes.show(outer + name),
              "some files call it " + Escapes.show(spelling) + ", which is another one to Hive");
        }
      }
      boolean usable =
          (outer.isEmpty() ? HiveSql.isName(name) : name.matches("\\w+"))
              && fields.keySet().stream().filter(name::equalsIgnoreCase).count() == 1;
      String type = usable ? of(field.getValue(), outer + name) : null;
      if (type == null) {
        leaveOut(outer + name);
      } else {
        // Spark 3 cannot read partitions of JSON whose columns are declared with capitals.
        boolean json = field.getValue().basis == Basis.JSON;
        types.put(json ? name.toLowerCase(Locale.ROOT) : name, type);
      }
    }
    return types;
  }

  void leaveOut(String column) {
    comment("The table leaves out the column " + HiveSql.literal(column) + ".");
  }

  private void comment(String sentence) {
    comments.append("-- ").append(sentence).append('\n');
  }

  /** JSON has no stored types, so its values can still be read as text. */
  static void refuseConflict(InferredType inferred, String column) throws Refusal {
    String conflict = inferred.conflict();
    if (conflict != null && inferred.basis == Basis.SCHEMA) {
      throw HiveTable.misread("the column " + Escapes.show(column), "it is " + conflict);
    }
  }

  /** Returns null if Hive has no such type. */
  @Nullable String of(InferredType inferred, String column) throws Refusal {
    refuseConflict(inferred, column);
    Class<?> type = inferred.type;
    if (type == List.class || type == Map.class) {
      String element = of(requireNonNull(inferred.element), column);
      String opening = type == Map.class ? "MAP<STRING, " : "ARRAY<";
      return element == null ? null : opening + element + ">";
    }
    if (type == Object[].class) {
      List<String> fields = new ArrayList<>();
      if (!inferred.hasTooManyKeys()) {
        ofFields(inferred.fields, column + ".")
            .forEach((name, inner) -> fields.add(HiveSql.name(name) + ": " + inner));
      }
      return fields.isEmpty() ? null : "STRUCT<" + String.join(", ", fields) + ">";
    }
    if (inferred.exceedsDouble) {
      throw HiveTable.misread(
          "the column " + Escapes.show(column), "Hive rounds JSON's fractions to doubles");
    }
    String conflict = inferred.conflict();
    if (conflict != null) {
      comment("The files disagree: " + HiveSql.literal(column + " is " + conflict) + ".");
    }
    return ofScalar(inferred, column);
  }

  private @Nullable String ofScalar(InferredType inferred, String column) {
    Class<?> type = inferred.fieldClass();
    if (type == Object.class || type == Void.class) {
      // The SerDe for JSON gives any number or boolean as text.
      return type == Void.class || inferred.hasBeenNested ? null : "STRING";
    }
    if (type == BigDecimal.class) {
      if (inferred.basis != Basis.SCHEMA) {
        return decimal(RowRules.MOST_DIGITS, Math.max(LEAST_SCALE, inferred.textScale));
      }
      int precision = inferred.precision < 0 ? RowRules.MOST_DIGITS : inferred.precision;
      return inferred.scale < 0 ? null : decimal(precision, inferred.scale);
    }
    if (inferred.unit.equals("epoch-micros")) {
      comment("The column " + HiveSql.literal(column) + " counts microseconds from 1970.");
      return "BIGINT";
    }
    if (!inferred.unit.isEmpty()) {
      return null;
    }
    String name = Kind.of(type).hiveName;
    // Hive reads a time from text only in its own spelling.
    return "TIMESTAMP".equals(name) && inferred.basis != Basis.SCHEMA ? "STRING" : name;
  }

  private static String decimal(int precision, int scale) {
    return "DECIMAL(" + precision + "," + scale + ")";
  }
}
