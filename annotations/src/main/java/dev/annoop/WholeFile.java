package dev.annoop;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes each file one record. The key is its full path ({@code Text}) or {@code NullWritable}; the
 * value is its decompressed content ({@code BytesWritable} or {@code Text}).
 */
@Documented
@Inherited
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.TYPE)
public @interface WholeFile {
  /** The largest file allowed, after decompression; at most {@code "2047m"}. */
  String maxFileSize() default "256m";
}
