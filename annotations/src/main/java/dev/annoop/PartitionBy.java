package dev.annoop;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Writes the rows of {@link OutputRows} into a folder for each value of these fields, such as
 * {@code day=2027-01-01/country=DE}, as Hive and Spark do. The files leave those columns out.
 *
 * <p>An Iceberg table can also be partitioned by a transform of a field: {@code "year(time)"},
 * {@code "month(time)"}, {@code "day(time)"}, {@code "hour(time)"}, {@code "bucket(16, user)"} or
 * {@code "truncate(4, name)"}.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.TYPE)
public @interface PartitionBy {
  /** The row's fields, from the outer folder in. */
  String[] value();
}
