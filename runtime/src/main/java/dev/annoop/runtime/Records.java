package dev.annoop.runtime;

/**
 * What a step of a workflow has written, for later steps to read. It is private to the run, and
 * gone when that ends.
 *
 * @param <K> the keys
 * @param <V> the values
 */
public interface Records<K, V> extends Flow.Input<K, V> {
  /** How many records there are. */
  long count();

  /** The step's total of a counter; 0 if no task used it. */
  long counter(Enum<?> name);

  /** The step's total of a counter; 0 if no task used it. */
  long counter(String group, String name);

  /**
   * Deletes the records now, to free their space. The counters stay. Under {@code --keep-steps},
   * the files wait for the run to succeed.
   */
  void discard();
}
