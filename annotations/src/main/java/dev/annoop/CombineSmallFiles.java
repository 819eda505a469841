package dev.annoop;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Packs the input files into few, balanced map tasks that keep node and rack locality. The job
 * computes what it did without this annotation: each file still gets a mapper of its own.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.TYPE)
public @interface CombineSmallFiles {
  /**
   * The most bytes that one task reads, such as {@code "64m"}; automatic if empty. Splittable files
   * larger than this are cut.
   */
  String maxSplitSize() default "";

  /**
   * Whether each file gets a new mapper. {@code false} keeps one for the task, which suits a costly
   * {@code setup()} and is required with {@code MultipleOutputs}. Such a mapper can ask for the
   * input file only while it maps a record.
   */
  boolean mapperPerFile() default true;
}
