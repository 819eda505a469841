package dev.annoop;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Wires a job by naming its classes. On a class {@code X} it generates {@code XDriver}; a mapper or
 * reducer that carries it fills its own role and drops its suffix. Mappers, combiners, reducers,
 * partitioners and input formats may be of the {@code mapreduce} or the {@code mapred} API.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.TYPE)
public @interface MapReduceJob {
  /** The name on the command line. By default, {@code WordCount} becomes {@code word-count}. */
  String name() default "";

  /** One line for the list of jobs and for {@code --help}. */
  String description() default "";

  /** The mapper. By default this class, the one nested in it, or {@code XMapper}. */
  Class<?> mapper() default void.class;

  /**
   * Several mappers, each with an input of its own: {@code UsersMapper} reads {@code --users}. They
   * emit the same types, unless the reducer is a {@code JoinReducer}.
   */
  Class<?>[] mappers() default {};

  /**
   * The reducer, by default found like the mapper. {@code Reducer.class} sorts without reducing.
   */
  Class<?> reducer() default void.class;

  /** The combiner. By default a nested class whose name ends in Combiner, or {@code XCombiner}. */
  Class<?> combiner() default void.class;

  /** The number of reduce tasks; 0 makes the job map-only. */
  int reducers() default -1;

  /** The partitioner. {@link TotalOrder} brings its own. */
  Class<?> partitioner() default void.class;

  /** The {@code RawComparator} that orders map output keys. */
  Class<?> sortComparator() default void.class;

  /** The {@code RawComparator} that tells which neighbouring keys share a call to reduce. */
  Class<?> groupingComparator() default void.class;

  /** The input format. By default the mapper gets lines. */
  Class<?> inputFormat() default void.class;

  /** The output format, of the {@code mapreduce} API. By default the output is text. */
  Class<?> outputFormat() default void.class;
}
