package dev.annoop;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Gives a mapper of {@code <NullWritable, R>} each row of its input, where {@code R} is a {@link
 * Row}.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.TYPE)
public @interface InputRows {
  /** The format of the files. */
  RowFormat value();

  /**
   * For CSV and TSV, the one ASCII character between cells. By default each file's header shows it.
   */
  String delimiter() default "";

  /** For CSV and TSV, whether files have a header. Without one, cells are read by position. */
  boolean header() default true;

  /**
   * For CSV and TSV, the one dialect of the files. With none, the layout is guessed from each file.
   */
  Dialect[] dialect() default {};

  /** For CSV and TSV, the one text that stands for null, in place of the dialect's own. */
  String[] nulls() default {};
}
