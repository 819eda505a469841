package dev.annoop.runtime.internal.checkpoint;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.files.Stamps;
import dev.annoop.runtime.internal.settings.OutputSpec;
import dev.annoop.runtime.internal.spi.Escapes;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.sink.ChosenPartitions;
import dev.annoop.runtime.internal.spi.source.PartitionStamps;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.Scan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Under {@code --only-changed}, chooses the output's partitions whose input is not as it was. The
 * checkpoint has, as positions, a hash of what each input held for each partition, and one of all
 * else that the rows depend on.
 */
public final class ChangedPartitions {
  private static final String PREFIX = "changed:";
  private static final String BASIS = PREFIX + "basis";
  private static final String SCOPE = PREFIX + "scope";

  /** Each run moves this on, so that of two which overlap only one commits. */
  static final String RUN = PREFIX + "run";

  private final OutputSpec output;
  private final RunProgress progress;
  private final List<@Nullable PartitionStamps> inputs = new ArrayList<>();
  private final List<String> basis = new ArrayList<>();
  private final Set<String> changed = new HashSet<>();

  public ChangedPartitions(OutputSpec output, RunProgress progress) {
    this.output = output;
    this.progress = progress;
  }

  /**
   * Adds the job's next input. One that is partitioned otherwise is read whole, as a side file is.
   */
  public void add(Scan scan, @Nullable DataType row) throws IOException {
    PartitionStamps own =
        scan.byPartition(
            new OutputPartitions(output, row),
            progress.positionOf(PREFIX + inputs.size()).orElse(""));
    inputs.add(own);
    if (own == null) {
      dependsOn(scan);
    } else {
      basis.add(own.basis);
    }
  }

  /** Notes something that all partitions depend on. */
  public void dependsOn(Scan scan) throws Refusal {
    dependsOn(
        scan.stamps()
            .orElseThrow(
                () ->
                    new Refusal(
                        "The job has an input that cannot tell what has changed. Leave out"
                            + " --only-changed.")));
  }

  public void dependsOn(Stream<String> lines) {
    basis.add(Stamps.hash(lines));
  }

  /**
   * Compares all with the checkpoint, and has the run's commit bring that up to date.
   *
   * @param scope the inputs, their filters and the conditions, as they were typed
   * @param mayNarrow whether another scope may remove partitions
   */
  public ChosenPartitions choose(Stream<String> scope, boolean mayNarrow) throws IOException {
    if (inputs.stream().allMatch(Objects::isNull)) {
      throw Refusal.of(
          "--only-changed needs an input whose files are all partitioned by %s, as the output is. A"
              + " table's terms must name the same columns. If its partitioning has changed, run"
              + " the tool compact on it.",
          String.join(", ", output.partitionBy));
    }
    basis.addAll(output.partitionBy);
    String all = Stamps.hash(basis.stream());
    boolean isAllChanged = !progress.positionOf(BASIS).equals(Optional.of(all));
    for (int i = 0; i < inputs.size(); i++) {
      PartitionStamps input = inputs.get(i);
      compare(PREFIX + i, input == null ? new PartitionStamps() : input, isAllChanged);
    }
    String typed = Stamps.hash(scope);
    Optional<String> lost =
        changed.stream()
            .filter(
                key ->
                    inputs.stream()
                        .noneMatch(input -> input != null && input.stamps.containsKey(key)))
            .min(Comparator.naturalOrder());
    if (lost.isPresent() && !mayNarrow && !progress.positionOf(SCOPE).orElse(typed).equals(typed)) {
      throw Refusal.of(
          "The input, its filter or --where is not that of the last run, and has no rows for %s, so"
              + " --only-changed would remove it. If that is meant, add --allow-empty. To redo some"
              + " partitions, use --overwrite=partitions in place of --only-changed.",
          Escapes.show(lost.get().replaceFirst("/$", "")));
    }
    progress.pass(SCOPE, typed);
    progress.pass(BASIS, all);
    if (!changed.isEmpty()) {
      progress.advance(RUN, UUID.randomUUID().toString());
    }
    return new ChosenPartitions(new OutputPartitions(output, null), changed);
  }

  private void compare(String input, PartitionStamps now, boolean isAllChanged) throws IOException {
    Map<String, String> before = progress.positionsBelow(input + ":");
    Set<String> keys = new HashSet<>(before.keySet());
    keys.addAll(now.stamps.keySet());
    for (String key : keys) {
      List<String> lines = now.stamps.get(key);
      String stamp = lines == null ? "" : Stamps.hash(lines.stream().sorted());
      String earlier = before.getOrDefault(key, "");
      if (isAllChanged
          ? !(stamp + earlier).isEmpty()
          : !stamp.equals(earlier) && (now.touched == null || now.touched.contains(key))) {
        changed.add(key);
      }
      progress.pass(input + ":" + key, stamp);
    }
    if (!now.position.isEmpty()) {
      progress.pass(input, now.position);
    }
  }

  /** An input's pieces that have rows for the chosen partitions. */
  public Scan narrow(int input, Scan whole) {
    PartitionStamps own = inputs.get(input);
    if (own == null) {
      return whole;
    }
    Predicate<String> isWanted = path -> changed.contains(own.keys.get(path));
    List<Piece> pieces =
        whole.pieces().stream()
            .filter(piece -> isWanted.test(piece.path))
            .map(piece -> piece.withPartition(requireNonNull(own.keys.get(piece.path))))
            .collect(toList());
    return new Scan() {
      @Override
      public List<Piece> pieces() {
        return pieces;
      }

      @Override
      public Stream<String> files() {
        return whole.files().filter(isWanted);
      }

      @Override
      public boolean hasArchives() {
        return whole.hasArchives();
      }

      @Override
      public boolean canCombine() {
        return whole.canCombine();
      }

      @Override
      public Map<String, String> notes() {
        Map<String, String> notes = new LinkedHashMap<>(whole.notes());
        notes.put("Changed", Sizes.count(changed.size(), "partition"));
        return notes;
      }
    };
  }
}
