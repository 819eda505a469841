package dev.annoop.runtime.internal.spi.format;

import dev.annoop.internal.RowRules;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where the columns that a job writes differ from those of one file of its table. */
public final class SchemaConflicts {
  /** The type of a column whose values, such as JSON's nulls, do not show one. */
  public static final String ANY = "any";

  /** For each written column that has another type in the file, a clause that says so. */
  public final Map<String, String> conflicts = new LinkedHashMap<>();

  /** The written columns that the file does not have. */
  public final Set<String> lacking = new HashSet<>();

  /** Why the file as a whole is not like the job's, or null. */
  public final @Nullable String mismatch;

  public SchemaConflicts(@Nullable String mismatch) {
    this.mismatch = mismatch;
  }

  /**
   * Compares two maps from a column's path to its type. Either side may have columns that the other
   * lacks, but they must share one.
   */
  public SchemaConflicts(Map<String, String> stored, Map<String, String> written) {
    Map<String, String> byKey = new HashMap<>();
    stored.forEach((name, type) -> byKey.put(name.toLowerCase(Locale.ROOT), type));
    Map<String, String> spellings = new HashMap<>();
    stored.keySet().forEach(name -> spellings.put(RowRules.matchKey(name), name));
    written.forEach(
        (name, ours) -> {
          String type = byKey.get(name.toLowerCase(Locale.ROOT));
          if (type == null) {
            lacking.add(name);
            // Annoop takes both spellings for one column, and other readers do not.
            String spelt = spellings.get(RowRules.matchKey(name));
            if (spelt != null && !written.containsKey(spelt)) {
              conflicts.put(name, "a column is called " + spelt + ", and this job writes " + name);
            }
          } else if (!type.equals(ours) && !type.equals(ANY)) {
            conflicts.put(
                name, "the column " + name + " is " + type + ", and this job writes " + ours);
          }
        });
    mismatch =
        stored.isEmpty() || lacking.size() < written.size()
            ? null
            : "the columns are "
                + String.join(", ", stored.keySet())
                + ", and this job writes none of them";
  }
}
