package dev.annoop.processor.check;

import dev.annoop.processor.diagnostics.Place;
import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.find.JobCandidate;
import dev.annoop.processor.types.Part;
import dev.annoop.processor.types.Role;
import dev.annoop.processor.types.Use;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One job under analysis, as it is for one of its inputs: its classes and its merged annotations.
 */
public final class JobContext extends Scope {
  public static final String JOIN_REDUCER = "dev.annoop.runtime.JoinReducer";

  public final JobCandidate job;

  /** Whether a {@code @Configure} method may set what the compiler cannot see. */
  public final boolean configured;

  /** Whether a workflow may take the output, which then need not be fit for text. */
  public final boolean mayBeStep;

  private final Map<String, Use> annotations = new HashMap<>();

  /** With {@code besideWorkflow}, the module has a workflow, of which the job may be a step. */
  public JobContext(Scope whole, JobCandidate job, boolean configured, boolean besideWorkflow) {
    super(whole);
    this.job = job;
    this.configured = configured;
    for (String name : Use.ON_JOBS) {
      merge(name, job.mappers()).ifPresent(use -> annotations.put(name, use));
    }
    for (String name : Use.ON_INPUTS) {
      ofInput(name, job.mapper()).ifPresent(use -> annotations.put(name, use));
    }
    mayBeStep =
        besideWorkflow
            || job.mappers().stream().anyMatch(mapper -> ofInput(Use.STEP, mapper).isPresent());
  }

  /** One of several mappers may differ from what the job says for all. */
  private Optional<Use> ofInput(String name, Part mapper) {
    return inherited(mapper, name)
        .filter(use -> !job.namedMappers().isEmpty())
        .or(() -> merge(name, List.of(mapper)));
  }

  /** Finds the annotation on the job's own class, or else on its tasks, which must then agree. */
  private Optional<Use> merge(String name, List<Part> mappers) {
    Optional<Use> onOwner =
        job.owner().flatMap(owner -> inherited(new Part(owner, Place.of(owner)), name));
    if (onOwner.isPresent()) {
      return onOwner;
    }
    List<Part> annotated =
        Stream.concat(mappers.stream(), job.part(Role.REDUCER).stream())
            .filter(part -> inherited(part, name).isPresent())
            .toList();
    Optional<Use> first = annotated.stream().findFirst().flatMap(part -> inherited(part, name));
    for (Part other : annotated) {
      Use use = inherited(other, name).orElseThrow();
      if (!use.changed().equals(first.orElseThrow().changed())) {
        report(Problem.DISAGREEMENT, use.place(), annotated.get(0), other, name);
      }
    }
    return first;
  }

  private Optional<Use> inherited(Part part, String name) {
    return facts.lineage(part.type()).stream()
        .flatMap(type -> find(type, name, part).stream())
        .findFirst();
  }

  /** Those of the named annotations that the job has. */
  public List<Use> annotations(String... names) {
    return Arrays.stream(names).flatMap(name -> annotation(name).stream()).toList();
  }

  public Optional<Use> annotation(String name) {
    return Optional.ofNullable(annotations.get(name));
  }

  /** Whether this one of the job's classes has the annotation, and no other. */
  public boolean isOnlyOn(Part part, String annotation) {
    return job.classes().stream()
        .filter(any -> inherited(any, annotation).isPresent())
        .toList()
        .equals(List.of(part));
  }

  public boolean has(String annotation) {
    return annotations.containsKey(annotation);
  }

  public boolean joins() {
    return job.part(Role.REDUCER)
        .filter(reducer -> facts.isSubtype(reducer.type().asType(), JOIN_REDUCER))
        .isPresent();
  }

  /** Whether map output is sorted and sent to reduce tasks. */
  public boolean shuffles() {
    boolean needed =
        job.part(Role.REDUCER).isPresent()
            || !annotations(Use.TOTAL_ORDER, Use.SORT_VALUES, Use.AGGREGATE).isEmpty();
    return job.reducers().map(count -> count > 0).orElse(needed);
  }
}
