package dev.annoop.runtime.internal.orc;

import dev.annoop.runtime.internal.spi.format.SparkTypes;
import dev.annoop.runtime.internal.spi.format.WritersCalendar;
import java.util.Optional;
import org.apache.orc.Reader;
import org.apache.orc.TypeDescription;

/** The types that a column of instants can have. All files of a table should have the same. */
enum InstantType {
  /**
   * A {@code timestamp} in UTC, with a mark that tells Annoop what it means. Every reader knows
   * this type.
   */
  MARKED,

  /** A {@code timestamp} as Spark writes it, which fits a {@code LocalDateTime} too. */
  SPARKS,

  /** ORC's own type. Hive 4.0 and Spark 3.5 read no column of a file that has it. */
  WITH_LOCAL_ZONE;

  private static final String MARK = "annoop.type";
  private static final String INSTANT = "instant";

  TypeDescription create() {
    switch (this) {
      case MARKED:
        return TypeDescription.createTimestamp().setAttribute(MARK, INSTANT);
      case SPARKS:
        return TypeDescription.createTimestamp().setAttribute(SparkTypes.KEY, "timestamp");
      default:
        return TypeDescription.createTimestampInstant();
    }
  }

  static boolean isMarked(TypeDescription type) {
    return INSTANT.equals(type.getAttributeValue(MARK));
  }

  /** The type of the file's first column of instants. */
  static Optional<InstantType> in(Reader file) {
    for (TypeDescription type : OrcColumns.allIn(file.getSchema())) {
      if (type.getCategory() == TypeDescription.Category.TIMESTAMP_INSTANT) {
        return Optional.of(WITH_LOCAL_ZONE);
      }
      if (isMarked(type)) {
        return Optional.of(MARKED);
      }
      if (type.getCategory() == TypeDescription.Category.TIMESTAMP
          && (type.getAttributeValue(SparkTypes.KEY) != null
              || file.hasMetadataValue(WritersCalendar.SPARKS_VERSION))) {
        return Optional.of(SPARKS);
      }
    }
    return Optional.empty();
  }
}
