package dev.annoop.processor.check;

import dev.annoop.processor.diagnostics.Finding;
import dev.annoop.processor.diagnostics.Place;
import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.find.Candidate;
import dev.annoop.processor.types.Part;
import dev.annoop.processor.types.Role;
import dev.annoop.processor.types.TypeFacts;
import dev.annoop.processor.types.Use;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One job under analysis, as it is for one of its inputs: its classes and its merged annotations.
 */
final class JobContext extends Scope {
  final Candidate job;
  private final Map<String, Use> annotations = new HashMap<>();

  /**
   * Whether the job has a {@code @Configure} method, which may set what the compiler cannot see.
   */
  boolean configured;

  /** Whether a workflow may take the output, which then need not be fit for text. */
  boolean mayBeStep;

  JobContext(Candidate job, TypeFacts facts, List<Finding> findings) {
    super(job, facts, findings);
    this.job = job;
    for (String name : Use.ON_JOBS) {
      merge(name, job.mappers()).ifPresent(use -> annotations.put(name, use));
    }
    for (String name : Use.ON_INPUTS) {
      // One of several mappers may differ from what the job says for all.
      inherited(job.mapper(), name)
          .filter(use -> !job.namedMappers().isEmpty())
          .or(() -> merge(name, List.of(job.mapper())))
          .ifPresent(use -> annotations.put(name, use));
    }
  }

  private Optional<Use> merge(String name, List<Part> mappers) {
    Optional<Use> onOwner =
        job.owner().flatMap(owner -> inherited(new Part(owner, Place.of(owner)), name));
    if (onOwner.isPresent()) {
      return onOwner;
    }
    List<Part> carriers =
        Stream.concat(mappers.stream(), job.part(Role.REDUCER).stream())
            .filter(part -> inherited(part, name).isPresent())
            .toList();
    Optional<Use> first = carriers.stream().findFirst().flatMap(part -> inherited(part, name));
    for (Part other : carriers) {
      Use use = inherited(other, name).orElseThrow();
      if (!use.meaning(facts.elements).equals(first.orElseThrow().meaning(facts.elements))) {
        report(Problem.DISAGREEMENT, use.place(), carriers.get(0), other, name);
      }
    }
    return first;
  }

  private Optional<Use> inherited(Part part, String name) {
    return facts.lineage(part.type()).stream()
        .flatMap(type -> find(type, name, part).stream())
        .findFirst();
  }

  Optional<Use> annotation(String name) {
    return Optional.ofNullable(annotations.get(name));
  }

  /** Whether this one of the job's classes has the annotation, and no other. */
  boolean isOnlyOn(Part part, String annotation) {
    return job.classes().stream()
        .filter(any -> inherited(any, annotation).isPresent())
        .toList()
        .equals(List.of(part));
  }

  boolean has(String annotation) {
    return annotations.containsKey(annotation);
  }

  boolean joins() {
    return job.part(Role.REDUCER)
        .filter(reducer -> facts.isSubtype(reducer.type().asType(), MapperChecks.JOIN_REDUCER))
        .isPresent();
  }

  /** Whether map output is sorted and sent to reduce tasks. */
  boolean shuffles() {
    return job.reducers()
        .map(count -> count > 0)
        .orElse(
            job.part(Role.REDUCER).isPresent()
                || has(Use.TOTAL_ORDER)
                || has(Use.SORT_VALUES)
                || has(Use.AGGREGATE));
  }
}
