package dev.annoop.runtime.internal.spi.sink;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** What {@code @MergeBy} says, by the fields' names in Java. */
public final class MergeRule implements Serializable {
  private static final long serialVersionUID = 1L;

  public final List<String> key;
  public final List<String> latest;

  /** Empty if no row deletes. */
  public final String deleteIf;

  public MergeRule(List<String> key, List<String> latest, String deleteIf) {
    this.key = Collections.unmodifiableList(new ArrayList<>(key));
    this.latest = Collections.unmodifiableList(new ArrayList<>(latest));
    this.deleteIf = deleteIf;
  }
}
