package dev.annoop.runtime.internal.spi.row;

import dev.annoop.runtime.internal.spi.Classes;
import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.rows.RowCodec;
import java.io.IOException;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.hadoop.io.WritableComparator;
import org.jspecify.annotations.Nullable;

/**
 * The types that a field can have. The methods give each one's conversion from what a format has
 * read, its text, its ordered encoding and its size in the heap. Most have a default, which is for
 * numbers or for times, so a new type must be checked against each.
 */
public enum Kind {
  BOOLEAN(Boolean.class, "true or false", "BOOLEAN"),
  BYTE(Byte.class, "a byte", "TINYINT"),
  SHORT(Short.class, "a short", "SMALLINT"),
  INT(Integer.class, "an int", "INT"),
  LONG(Long.class, "a long", "BIGINT"),
  FLOAT(Float.class, "a float", "FLOAT"),
  DOUBLE(Double.class, "a double", "DOUBLE"),
  CHAR(Character.class, "one character", "STRING"),
  STRING(String.class, "text", "STRING"),
  BYTES(byte[].class, "bytes, which as text are Base64", "BINARY"),
  DECIMAL(BigDecimal.class, "a decimal", "DECIMAL"),
  ENUM(Enum.class, "one of the enum's constants", "STRING"),
  UUID(java.util.UUID.class, "a UUID", "BINARY"),
  DATE(LocalDate.class, "a date", "DATE"),
  TIME(LocalTime.class, "a time of day", null),
  DATE_TIME(LocalDateTime.class, "a date and time with no zone", "TIMESTAMP"),
  INSTANT(Instant.class, "a date and time with a zone", "TIMESTAMP"),
  LIST(List.class, "a list", "ARRAY"),
  MAP(Map.class, "a map", "MAP"),
  ROW(RowCodec.class, "a row", "STRUCT");

  private static final List<String> TRUE_WORDS = Arrays.asList("true", "yes", "t", "y", "1");
  private static final List<String> FALSE_WORDS = Arrays.asList("false", "no", "f", "n", "0");
  private static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  public final Class<?> boxed;
  private final boolean temporal;

  /** How messages name the kind, as in "'x' is not a date". */
  public final String description;

  /** Hive's type for a file's column of this logical type, or null if Hive has none. */
  public final @Nullable String hiveName;

  Kind(Class<?> boxed, String description, @Nullable String hiveName) {
    this.boxed = boxed;
    this.temporal = Temporal.class.isAssignableFrom(boxed);
    this.description = description;
    this.hiveName = hiveName;
  }

  /** Returns {@link #ROW} for any class that is nothing else. */
  public static Kind of(Class<?> type) {
    Class<?> wrapped = type.isEnum() ? Enum.class : MethodType.methodType(type).wrap().returnType();
    return Arrays.stream(values()).filter(kind -> kind.boxed == wrapped).findFirst().orElse(ROW);
  }

  public boolean isNested() {
    return this == LIST || this == MAP || this == ROW;
  }

  public boolean isIntegral() {
    return this == BYTE || this == SHORT || this == INT || this == LONG;
  }

  /** The width of a whole number. */
  public int bits() {
    switch (this) {
      case BYTE:
        return Byte.SIZE;
      case SHORT:
        return Short.SIZE;
      default:
        return this == INT ? Integer.SIZE : Long.SIZE;
    }
  }

  public boolean isNumber() {
    return Number.class.isAssignableFrom(boxed);
  }

  boolean isTemporal() {
    return temporal;
  }

  /** Returns null, or throws an unchecked exception, if the value does not fit exactly. */
  @Nullable Object convert(DataType type, Object raw) throws IOException {
    switch (this) {
      case BOOLEAN:
        String word =
            raw instanceof Boolean
                ? raw.toString()
                : Converter.text(raw).trim().toLowerCase(Locale.ROOT);
        if (TRUE_WORDS.contains(word)) {
          return true;
        }
        return FALSE_WORDS.contains(word) ? Boolean.FALSE : null;
      case CHAR:
        return Converter.text(raw).length() == 1 ? (Object) Converter.text(raw).charAt(0) : null;
      case STRING:
        return Converter.text(raw);
      case BYTES:
        if (raw instanceof String) {
          return Base64.getDecoder().decode(((String) raw).trim());
        }
        return raw instanceof byte[] ? raw : null;
      case ENUM:
        return Converter.constant(type.constants, Converter.text(raw));
      case UUID:
        String text = Converter.text(raw).trim();
        return UUID_TEXT.matcher(text).matches() ? java.util.UUID.fromString(text) : null;
      case LIST:
        List<@Nullable Object> list = Classes.erased(raw);
        for (int i = 0; i < list.size(); i++) {
          list.set(i, Converter.convert(type.element(), list.get(i)));
        }
        return list;
      case MAP:
        Map<String, @Nullable Object> map = Classes.erased(raw);
        for (Map.Entry<String, @Nullable Object> entry : map.entrySet()) {
          entry.setValue(Converter.convert(type.element(), entry.getValue()));
        }
        return map;
      case ROW:
        return type.javaClass.isInstance(raw) ? raw : null;
      default:
        if (temporal) {
          return Times.convert(type, raw instanceof byte[] ? Converter.text(raw) : raw);
        }
        return Numbers.convert(type, raw instanceof Number ? raw : Converter.text(raw).trim());
    }
  }

  String text(DataType type, Object value) {
    switch (this) {
      case CHAR:
      case STRING:
        return Escapes.encodable(value.toString());
      case BYTES:
        return Base64.getEncoder().encodeToString((byte[]) value);
      case DECIMAL:
        return Numbers.text(type, (BigDecimal) value);
      case ENUM:
        return ((Enum<?>) value).name();
      default:
        if (isNested()) {
          throw new IllegalArgumentException(
              "A list, map or row inside a row cannot be one field of text. Write JSON, Avro or"
                  + " Parquet.");
        }
        return temporal ? Times.text(type, value) : value.toString();
    }
  }

  void encode(DataType type, Object value, OrderedEncoder out) {
    switch (this) {
      case STRING:
        out.text((String) value);
        return;
      case BYTES:
        out.binary((byte[]) value);
        return;
      case DECIMAL:
        out.decimal((BigDecimal) value);
        return;
      case UUID:
        out.integer(((java.util.UUID) value).getMostSignificantBits() ^ Long.MIN_VALUE);
        out.integer(((java.util.UUID) value).getLeastSignificantBits() ^ Long.MIN_VALUE);
        return;
      case DATE_TIME:
      case INSTANT:
        Instant time =
            this == INSTANT ? (Instant) value : ((LocalDateTime) value).toInstant(ZoneOffset.UTC);
        out.integer(time.getEpochSecond());
        out.integer(time.getNano());
        return;
      case LIST:
        out.list(type.element(), (List<?>) value);
        return;
      case MAP:
        out.map(type.element(), (Map<?, ?>) value);
        return;
      case ROW:
        out.row(type, value);
        return;
      default:
        out.integer(rank(value));
    }
  }

  int compare(Object a, Object b) {
    switch (this) {
      case STRING:
        return OrderedEncoder.AS_UTF8.compare((String) a, (String) b);
      case BYTES:
        return WritableComparator.compareBytes(
            (byte[]) a, 0, ((byte[]) a).length, (byte[]) b, 0, ((byte[]) b).length);
      case UUID:
        return a.toString().compareTo(b.toString());
      default:
        return Classes.<Comparable<Object>>erased(a).compareTo(b);
    }
  }

  /** A whole number that sorts as the value does. */
  @SuppressWarnings("EnumOrdinal") // Enums sort as declared, and layout() names the constants.
  private long rank(Object value) {
    switch (this) {
      case BOOLEAN:
        return (Boolean) value ? 1 : 0;
      case FLOAT:
        return sortable(Float.floatToIntBits((Float) value));
      case DOUBLE:
        return sortable(Double.doubleToLongBits((Double) value));
      case CHAR:
        return (Character) value;
      case ENUM:
        return ((Enum<?>) value).ordinal();
      case DATE:
        return ((LocalDate) value).toEpochDay();
      case TIME:
        return ((LocalTime) value).toNanoOfDay();
      default:
        return ((Number) value).longValue();
    }
  }

  /** Turns a float's bits into a number that sorts as the float does, and back. */
  private static int sortable(int bits) {
    return bits < 0 ? bits ^ Integer.MAX_VALUE : bits;
  }

  static long sortable(long bits) {
    return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
  }

  Object decode(DataType type, OrderedDecoder in) {
    switch (this) {
      case BOOLEAN:
        return in.integer() != 0;
      case BYTE:
        return (byte) in.integer();
      case SHORT:
        return (short) in.integer();
      case INT:
        return (int) in.integer();
      case LONG:
        return in.integer();
      case FLOAT:
        return Float.intBitsToFloat(sortable((int) in.integer()));
      case DOUBLE:
        return Double.longBitsToDouble(sortable(in.integer()));
      case CHAR:
        return (char) in.integer();
      case STRING:
        return in.text();
      case BYTES:
        return in.binary();
      case DECIMAL:
        return in.decimal();
      case ENUM:
        return type.constants.get((int) in.integer());
      case UUID:
        return new java.util.UUID(in.integer() ^ Long.MIN_VALUE, in.integer() ^ Long.MIN_VALUE);
      case DATE:
        return LocalDate.ofEpochDay(in.integer());
      case TIME:
        return LocalTime.ofNanoOfDay(in.integer());
      case DATE_TIME:
        return LocalDateTime.ofEpochSecond(in.integer(), (int) in.integer(), ZoneOffset.UTC);
      case INSTANT:
        return Instant.ofEpochSecond(in.integer(), in.integer());
      case LIST:
        return in.list(type.element());
      case MAP:
        return in.map(type.element());
      case ROW:
        return in.row(type);
    }
    throw new AssertionError(this);
  }

  long heapBytes(DataType type, Object value) {
    switch (this) {
      case STRING:
        return 48 + 2L * ((String) value).length();
      case BYTES:
        return 24L + ((byte[]) value).length;
      case DECIMAL:
        return 104L + ((BigDecimal) value).precision();
      case LIST:
        List<?> list = (List<?>) value;
        return 80 + 8L * list.size() + list.stream().mapToLong(type.element()::heapBytes).sum();
      case MAP:
        Map<?, ?> map = (Map<?, ?>) value;
        return 136
            + map.keySet().stream().mapToLong(key -> 56 + STRING.heapBytes(type, key)).sum()
            + map.values().stream().mapToLong(type.element()::heapBytes).sum();
      case ROW:
        long bytes = 16;
        for (DataType.Field field : type.fields) {
          bytes += 8 + (field.type.nullable ? field.type.heapBytes(type.get(value, field)) : 0);
        }
        return bytes;
      default:
        return this == DATE_TIME ? 72 : 32;
    }
  }
}
