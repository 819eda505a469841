package dev.annoop.processor.check;

import dev.annoop.processor.diagnostics.Finding;
import dev.annoop.processor.diagnostics.Place;
import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.find.Candidate;
import dev.annoop.processor.types.Part;
import dev.annoop.processor.types.Role;
import dev.annoop.processor.types.TypeFacts;
import dev.annoop.processor.types.Use;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.lang.model.element.Element;
import javax.lang.model.type.TypeMirror;

/** One job under analysis: its classes, its merged annotations, and what is found wrong with it. */
final class JobContext {
  final Candidate job;
  final TypeFacts facts;
  final List<Finding> findings = new ArrayList<>();
  private final Map<String, Use> annotations = new HashMap<>();

  /**
   * Whether the job has a {@code @Configure} method, which may set what the compiler cannot see.
   */
  boolean configured;

  JobContext(Candidate job, TypeFacts facts) {
    this.job = job;
    this.facts = facts;
    Use.ON_JOBS.forEach(name -> merge(name).ifPresent(use -> annotations.put(name, use)));
  }

  private Optional<Use> merge(String name) {
    Optional<Use> onOwner =
        job.owner().flatMap(owner -> inherited(new Part(owner, Place.of(owner)), name));
    if (onOwner.isPresent()) {
      return onOwner;
    }
    Optional<Use> onMapper = inherited(job.mapper(), name);
    Optional<Use> onReducer = job.part(Role.REDUCER).flatMap(reducer -> inherited(reducer, name));
    if (onMapper.isPresent()
        && onReducer.isPresent()
        && !onMapper
            .get()
            .meaning(facts.elements)
            .equals(onReducer.get().meaning(facts.elements))) {
      report(
          Problem.DISAGREEMENT,
          onReducer.get().place(),
          job.mapper(),
          job.part(Role.REDUCER).orElseThrow(),
          name);
    }
    return onMapper.or(() -> onReducer);
  }

  private Optional<Use> inherited(Part part, String name) {
    return facts.lineage(part.type()).stream()
        .flatMap(type -> find(type, name, part).stream())
        .findFirst();
  }

  /** An annotation on something that belongs to this part. */
  Optional<Use> find(Element element, String name, Part part) {
    return Use.on(element, name)
        .map(use -> facts.isSource(element) ? use : use.reportedAt(part.place()));
  }

  Optional<Use> annotation(String name) {
    return Optional.ofNullable(annotations.get(name));
  }

  boolean has(String annotation) {
    return annotations.containsKey(annotation);
  }

  /** Whether map output is sorted and sent to reduce tasks. */
  boolean shuffles() {
    return job.reducers()
        .map(count -> count > 0)
        .orElse(job.part(Role.REDUCER).isPresent() || has(Use.TOTAL_ORDER) || has(Use.SORT_VALUES));
  }

  String packageName() {
    return job.driver().packageName();
  }

  void report(Problem problem, Place place, Object... details) {
    Object[] shown =
        Arrays.stream(details)
            .map(detail -> detail instanceof TypeMirror type ? facts.shortName(type) : detail)
            .toArray();
    findings.add(problem.at(place, shown));
  }
}
