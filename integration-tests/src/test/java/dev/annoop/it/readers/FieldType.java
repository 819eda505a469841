package dev.annoop.it.readers;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Each type that a field can have, with its edge values from the least to the greatest. Values that
 * some reader cannot hold have a constant of their own, so that it is still tested with the others.
 */
@SuppressWarnings("ImmutableEnumChecker")
enum FieldType {
  BOOLEAN("Boolean", "BOOLEAN", "bool_()", FieldType::truth, "false", "true"),
  BYTE("Byte", "TINYINT", "int8()", Byte::valueOf, "-128", "-1", "0", "127"),
  SHORT("Short", "SMALLINT", "int16()", Short::valueOf, "-32768", "-1", "0", "32767"),
  INT("Integer", "INTEGER", "int32()", Integer::valueOf, "-2147483648", "-1", "0", "2147483647"),
  LONG(
      "Long",
      "BIGINT",
      "int64()",
      Long::valueOf,
      "-9223372036854775808",
      "-1",
      "0",
      "9007199254740993",
      "9223372036854775807"),
  FLOAT(
      "Float",
      "FLOAT",
      "float32()",
      Float::valueOf,
      "-3.4028235E38",
      "-0.0",
      "1.4E-45",
      "0.1",
      "3.4028235E38"),
  DOUBLE(
      "Double",
      "DOUBLE",
      "float64()",
      Double::valueOf,
      "-1.7976931348623157E308",
      "-0.0",
      "4.9E-324",
      "0.1",
      "1.7976931348623157E308"),
  FLOAT_NOT_FINITE(
      "Float", "FLOAT", "float32()", Float::valueOf, "-Infinity", "1", "100", "Infinity", "NaN"),
  DOUBLE_NOT_FINITE(
      "Double", "DOUBLE", "float64()", Double::valueOf, "-Infinity", "1", "100", "Infinity", "NaN"),
  CHAR("Character", "STRING", "string()", FieldType::letter, " ", "\"", ",", "a", "é", "\uFFFD"),
  STRING(
      "String",
      "STRING",
      "string()",
      text -> text,
      " a ",
      "\"a\",\"\"b\tc",
      "'; -- ${x}",
      "C:\\temp\\new\\",
      "NULL",
      "\\N",
      "é",
      "\uFFFD",
      // The bounds of so long a text are cut short in the statistics.
      "😀".repeat(2000)),
  STRING_EMPTY("String", "STRING", "string()", text -> text, "", "a"),
  STRING_CONTROL(
      "String", "STRING", "string()", text -> text, "\0", "\1\2", "a\nb", "a\r\nb", "a\rb"),
  BYTES(
      "byte[]",
      "STRING",
      "string()",
      Base64.getDecoder()::decode,
      "AA==",
      "AAo=",
      "fw==",
      "gA==",
      "////"),
  BYTES_EMPTY("byte[]", "STRING", "string()", Base64.getDecoder()::decode, "", "YQ=="),
  DECIMAL_9(
      "@Column(precision = 9, scale = 2) java.math.BigDecimal",
      "DECIMAL(9,2)",
      "decimal128(9, 2)",
      FieldType::decimal,
      "-9999999.99",
      "-0.01",
      "0",
      "1.28",
      "9999999.99"),
  DECIMAL_18(
      "@Column(precision = 18, scale = 0) java.math.BigDecimal",
      "DECIMAL(18,0)",
      "decimal128(18, 0)",
      FieldType::decimal,
      "-999999999999999999",
      "-129",
      "0",
      "999999999999999999"),
  DECIMAL_38(
      "@Column(scale = 10) java.math.BigDecimal",
      "DECIMAL(38,10)",
      "decimal128(38, 10)",
      FieldType::decimal,
      "-9999999999999999999999999999.9999999999",
      "-0.0000000001",
      "0",
      "1",
      "9999999999999999999999999999.9999999999"),
  ENUM("Colour", "STRING", "string()", text -> text, "BLUE", "DARK_GREEN", "RED"),
  UUID(
      "java.util.UUID",
      "STRING",
      "string()",
      java.util.UUID::fromString,
      "00000000-0000-0000-0000-000000000000",
      "7fffffff-ffff-ffff-8000-000000000000",
      "ffffffff-ffff-ffff-ffff-ffffffffffff"),
  DATE(
      "java.time.LocalDate",
      "DATE",
      "date32()",
      LocalDate::parse,
      "0001-01-01",
      "1500-02-28",
      "1969-12-31",
      "1970-01-01",
      "2024-02-29",
      "9999-12-31"),
  /** The Julian calendar had ended, and the Gregorian one had not begun. */
  DATE_IN_1582(
      "java.time.LocalDate", "DATE", "date32()", LocalDate::parse, "1582-10-10", "1582-10-15"),
  TIME(
      "java.time.LocalTime",
      "STRING",
      "time64('us')",
      LocalTime::parse,
      "00:00",
      "12:00:00.000001",
      "23:59:59.999999"),
  DATE_TIME(
      "java.time.LocalDateTime",
      "TIMESTAMP_NTZ",
      "timestamp('us')",
      FieldType::clock,
      "1700-01-01T00:00",
      "1969-12-31T23:59:58.999999",
      "1970-01-01T00:00",
      "2027-03-28T02:30:00.000001",
      "2262-01-01T00:00"),
  DATE_TIME_FAR(
      "java.time.LocalDateTime",
      "TIMESTAMP_NTZ",
      "timestamp('us')",
      FieldType::clock,
      "0001-01-01T00:00",
      "1500-02-28T12:00:00.5",
      "9999-12-31T23:59:59.999999"),
  DATE_TIME_NANOS(
      "@Column(precision = 9) java.time.LocalDateTime",
      "STRING",
      "timestamp('ns')",
      FieldType::clock,
      "1700-01-01T00:00:00.000000001",
      "1970-01-01T00:00:00.000000001",
      "2262-01-01T00:00:00.999999999"),
  INSTANT(
      "java.time.Instant",
      "TIMESTAMP",
      "timestamp('us', 'UTC')",
      FieldType::instant,
      "1700-01-01T00:00",
      "1969-12-31T23:59:58.999999",
      "1970-01-01T00:00",
      "2027-03-28T01:30:00.000001",
      "2262-01-01T00:00"),
  INSTANT_FAR(
      "java.time.Instant",
      "TIMESTAMP",
      "timestamp('us', 'UTC')",
      FieldType::instant,
      "0001-01-01T00:00",
      "1500-02-28T12:00:00.5",
      "9999-12-31T23:59:59.999999"),
  INSTANT_NANOS(
      "@Column(precision = 9) java.time.Instant",
      "STRING",
      "timestamp('ns', 'UTC')",
      FieldType::instant,
      "1700-01-01T00:00:00.000000001",
      "1970-01-01T00:00:00.000000001",
      "2262-01-01T00:00:00.999999999");

  /** A field's annotation, if it needs one, and its type. */
  final String declaration;

  /** What Spark and pyarrow are told of a column of text, which does not state its type. */
  final String sparkType;

  final String arrowType;
  final List<Object> values;

  /** Reads a value as any of the readers spells it. */
  private final Function<String, Object> parser;

  FieldType(
      String declaration,
      String sparkType,
      String arrowType,
      Function<String, Object> parser,
      String... values) {
    this.declaration = declaration;
    this.sparkType = sparkType;
    this.arrowType = "pyarrow." + arrowType;
    this.parser = parser;
    this.values = Stream.of(values).map(parser).toList();
  }

  /** A reader's text as a value of this type, or else as it is. A time may come as a count. */
  Object read(String text, boolean isCount) {
    try {
      return isCount ? ofCount(Long.parseLong(text)) : parser.apply(text);
    } catch (IllegalArgumentException | DateTimeException e) {
      return text;
    }
  }

  private Object ofCount(long count) {
    long perSecond = declaration.contains("precision = 9") ? 1_000_000_000 : 1_000_000;
    Instant time =
        Instant.ofEpochSecond(
            Math.floorDiv(count, perSecond),
            Math.floorMod(count, perSecond) * (1_000_000_000 / perSecond));
    return this == TIME ? LocalTime.ofInstant(time, ZoneOffset.UTC) : parser.apply(time.toString());
  }

  private static Object truth(String text) {
    return text.matches("true|false") ? Boolean.valueOf(text) : text;
  }

  private static Object letter(String text) {
    return text.length() == 1 ? Character.valueOf(text.charAt(0)) : text;
  }

  private static BigDecimal decimal(String text) {
    return new BigDecimal(text).stripTrailingZeros();
  }

  /** The readers run in UTC, and some have only one type for times with a zone and without. */
  private static LocalDateTime clock(String text) {
    return LocalDateTime.parse(text.replace(' ', 'T').replaceFirst("(Z|\\+00)$", ""));
  }

  private static Instant instant(String text) {
    return clock(text).toInstant(ZoneOffset.UTC);
  }
}
