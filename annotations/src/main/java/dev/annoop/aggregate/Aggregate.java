package dev.annoop.aggregate;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Groups the rows that the mapper emits, as SQL's GROUP BY does, with no reducer to write. The
 * mapper's key is {@code NullWritable}.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.TYPE)
public @interface Aggregate {
  /**
   * The {@link dev.annoop.Row} that the job writes for each group. Its fields with no aggregate are
   * the group, matched by name.
   */
  Class<?> value();
}
