package dev.annoop;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes each file one record. The key is its full path ({@code String} or {@code Text}), or {@code
 * NullWritable}. The value is its decompressed content: {@code String}, {@code Text}, {@code
 * byte[]} or {@code BytesWritable}.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.TYPE)
public @interface WholeFile {
  /** The largest file allowed, after decompression; at most {@code "2047m"}. */
  String maxFileSize() default "256m";

  /** Whether a zip or tar archive gives a record for each member, and not one for itself. */
  boolean unpack() default false;

  /** Whether a file with a codec's suffix is decompressed. */
  boolean decompress() default true;

  /** Whether the key is the path below the input argument, and not the full one. */
  boolean relativePaths() default false;
}
