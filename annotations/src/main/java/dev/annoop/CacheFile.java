package dev.annoop;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Ships a side file to every task and loads it into this field before {@code setup()}. The field
 * {@code stopWords} becomes the option {@code --stop-words}.
 *
 * <p>The field is not private, static or final. Its type is {@code java.nio.file.Path}, {@code
 * File}, {@code byte[]}, {@code String}, {@code List<String>}, {@code Set<String>}, {@code
 * Map<String, String>} (tab-separated) or {@code Properties}; or, with a {@link #format}, a list or
 * map of {@link Row}s. For the text and collection types, the file may be a folder of parts.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
public @interface CacheFile {
  /** The path to use when the option is absent. With no scheme, it is on the client's disk. */
  String value() default "";

  /** Whether the job refuses to start without the file. If not, the field may keep its value. */
  boolean required() default true;

  /** Whether the file is a zip, jar or tar archive, and the field its unpacked folder. */
  boolean archive() default false;

  /** The one format of a file of rows, for a {@code List<R>} or a {@code Map<K, R>}. */
  RowFormat[] format() default {};

  /** For CSV and TSV, the one dialect of the file. */
  Dialect[] dialect() default {};

  /** For CSV and TSV, the one text that stands for null, in place of the dialect's own. */
  String[] nulls() default {};

  /** For a map of rows, the field that is its key. No two rows may share one. */
  String key() default "";

  /** The charset of this file's text, if it is not the job's. */
  String charset() default "";

  /** The option's text in {@code --help}. */
  String description() default "";
}
