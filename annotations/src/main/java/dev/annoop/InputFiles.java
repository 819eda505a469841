package dev.annoop;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Chooses which of the listed files a job reads, and how their text is decoded. */
@Documented
@Inherited
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.TYPE)
public @interface InputFiles {
  /**
   * Globs of which a file must match one. A glob applies to the file's name or, if it holds a
   * slash, to its path below the input folder.
   */
  String[] include() default {};

  /** Globs of which a file must match none. */
  String[] exclude() default {};

  /** A regular expression that must be found in the file's full path. */
  String regex() default "";

  /** A {@code PathFilter} that must accept the file. It is never asked about folders. */
  Class<?> filter() default void.class;

  /** Whether to read the folders below an input folder. */
  boolean recursive() default true;

  /** The charset of input text and side files, or {@code "raw"} to pass bytes through unchecked. */
  String charset() default "UTF-8";
}
