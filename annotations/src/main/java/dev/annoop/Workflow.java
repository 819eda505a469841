package dev.annoop;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a job of several steps from a class {@code X} with a method {@code run(Flow)}, and
 * generates {@code XDriver}. The class may have {@link Param} fields, and runs on the client.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.TYPE)
public @interface Workflow {
  /** The name on the command line. By default, {@code PageRank} becomes {@code page-rank}. */
  String name() default "";

  /** One line for the list of jobs and for {@code --help}. */
  String description() default "";
}
