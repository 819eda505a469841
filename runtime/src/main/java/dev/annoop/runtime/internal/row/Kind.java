package dev.annoop.runtime.internal.row;

import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** The types that a field can have. */
public enum Kind {
  BOOLEAN(Boolean.class, "true or false"),
  BYTE(Byte.class, "a byte"),
  SHORT(Short.class, "a short"),
  INT(Integer.class, "an int"),
  LONG(Long.class, "a long"),
  FLOAT(Float.class, "a float"),
  DOUBLE(Double.class, "a double"),
  CHAR(Character.class, "one character"),
  STRING(String.class, "text"),
  BYTES(byte[].class, "bytes, which as text are Base64"),
  DECIMAL(BigDecimal.class, "a decimal"),
  ENUM(Enum.class, "one of the enum's constants"),
  UUID(java.util.UUID.class, "a UUID"),
  DATE(LocalDate.class, "a date"),
  TIME(LocalTime.class, "a time of day"),
  DATE_TIME(LocalDateTime.class, "a date and time with no zone"),
  INSTANT(Instant.class, "a date and time with a zone"),
  LIST(List.class, "a list"),
  MAP(Map.class, "a map"),
  ROW(RowAccess.class, "a row");

  private final Class<?> type;

  /** To follow "is not". */
  final String description;

  Kind(Class<?> type, String description) {
    this.type = type;
    this.description = description;
  }

  /** {@link #ROW} for any class that is nothing else. */
  static Kind of(Class<?> type) {
    Class<?> boxed = type.isEnum() ? Enum.class : MethodType.methodType(type).wrap().returnType();
    return Arrays.stream(values()).filter(kind -> kind.type == boxed).findFirst().orElse(ROW);
  }

  public boolean isNested() {
    return this == LIST || this == MAP || this == ROW;
  }

  public boolean isWhole() {
    return this == BYTE || this == SHORT || this == INT || this == LONG;
  }
}
