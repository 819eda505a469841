package dev.annoop.runtime;

import java.util.List;

/**
 * Runs the steps of a {@link dev.annoop.Workflow}. Each call returns when its step has ended, and
 * throws {@link JobException} if that did not succeed. A step takes one input for each of its
 * mappers, in their order.
 */
public interface Flow {
  /**
   * What a mapper can read: files, or {@link Records}.
   *
   * @param <K> the keys that the mapper gets
   * @param <V> the values
   */
  @SuppressWarnings("UnusedTypeParameter")
  interface Input<K, V> {}

  /**
   * The driver of a job with one mapper.
   *
   * @param <A> what the mapper reads
   * @param <K> the keys that the job writes
   * @param <V> the values
   */
  @SuppressWarnings("UnusedTypeParameter")
  interface Step1<A extends Input<?, ?>, K, V> {}

  /** As {@link Step1}, with two mappers. */
  @SuppressWarnings("UnusedTypeParameter")
  interface Step2<A extends Input<?, ?>, B extends Input<?, ?>, K, V> {}

  /** As {@link Step1}, with three mappers. */
  @SuppressWarnings("UnusedTypeParameter")
  interface Step3<A extends Input<?, ?>, B extends Input<?, ?>, C extends Input<?, ?>, K, V> {}

  /** The driver of a job with more mappers, whose inputs the compiler does not check. */
  @SuppressWarnings("UnusedTypeParameter")
  interface StepN<K, V> {}

  /** The files that the command line gives as {@code INPUT...}. */
  <K, V> Input<K, V> input();

  /** Other files, named as on the command line. They are looked for at once. */
  <K, V> Input<K, V> input(String path, String... more);

  /** Runs a step, whose output only later steps see. */
  <A extends Input<?, ?>, K, V> Records<K, V> run(Step1<A, K, V> step, A input);

  /** Runs a step, whose output only later steps see. */
  <A extends Input<?, ?>, B extends Input<?, ?>, K, V> Records<K, V> run(
      Step2<A, B, K, V> step, A first, B second);

  /** Runs a step, whose output only later steps see. */
  <A extends Input<?, ?>, B extends Input<?, ?>, C extends Input<?, ?>, K, V> Records<K, V> run(
      Step3<A, B, C, K, V> step, A first, B second, C third);

  /** Runs a step, whose output only later steps see. */
  <K, V> Records<K, V> run(StepN<K, V> step, Input<?, ?>... inputs);

  /**
   * Runs a step that publishes a further output at once, to a path that is named as on the command
   * line.
   */
  <A extends Input<?, ?>> JobResult save(Step1<A, ?, ?> step, A input, String path);

  /** As {@link #save(Step1, Input, String)}, with two inputs. */
  <A extends Input<?, ?>, B extends Input<?, ?>> JobResult save(
      Step2<A, B, ?, ?> step, A first, B second, String path);

  /** As {@link #save(Step1, Input, String)}, with three inputs. */
  <A extends Input<?, ?>, B extends Input<?, ?>, C extends Input<?, ?>> JobResult save(
      Step3<A, B, C, ?, ?> step, A first, B second, C third, String path);

  /** As {@link #save(Step1, Input, String)}, with more inputs. */
  JobResult save(StepN<?, ?> step, List<Input<?, ?>> inputs, String path);

  /** Runs the last step, which writes {@code OUTPUT}. */
  <A extends Input<?, ?>> JobResult finish(Step1<A, ?, ?> step, A input);

  /** Runs the last step, which writes {@code OUTPUT}. */
  <A extends Input<?, ?>, B extends Input<?, ?>> JobResult finish(
      Step2<A, B, ?, ?> step, A first, B second);

  /** Runs the last step, which writes {@code OUTPUT}. */
  <A extends Input<?, ?>, B extends Input<?, ?>, C extends Input<?, ?>> JobResult finish(
      Step3<A, B, C, ?, ?> step, A first, B second, C third);

  /** Runs the last step, which writes {@code OUTPUT}. */
  JobResult finish(StepN<?, ?> step, Input<?, ?>... inputs);
}
