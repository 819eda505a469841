package dev.annoop.processor.find;

import dev.annoop.processor.diagnostics.Finding;
import dev.annoop.processor.diagnostics.Place;
import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.types.Role;
import dev.annoop.processor.types.TypeFacts;
import dev.annoop.processor.types.Use;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.TypeElement;

/** Reports annotations and reducers that no job uses, since each would be ignored in silence. */
final class UnusedChecks {
  private final List<JobCandidate> jobs;
  private final Set<TypeElement> bases;
  private final TypeFacts facts;
  private final List<Finding> findings;
  private final Set<TypeElement> used = new HashSet<>();
  private final Set<TypeElement> mayBeAnnotated = new HashSet<>();
  private final Map<String, TypeElement> idleReducerByPackage = new HashMap<>();

  UnusedChecks(
      List<JobCandidate> jobs, Set<TypeElement> bases, TypeFacts facts, List<Finding> findings) {
    this.jobs = jobs;
    this.bases = bases;
    this.facts = facts;
    this.findings = findings;
    for (JobCandidate job : jobs) {
      job.classes().forEach(part -> used.add(part.type()));
      job.part(Role.REDUCER).ifPresent(part -> mayBeAnnotated.add(part.type()));
      job.mappers().forEach(part -> mayBeAnnotated.add(part.type()));
      job.owner().ifPresent(mayBeAnnotated::add);
    }
  }

  void check(TypeElement type) {
    boolean reducer = facts.plays(type, Role.REDUCER);
    boolean task = reducer || facts.plays(type, Role.MAPPER);
    // Subclasses, here or in another compilation, inherit what a base class has.
    boolean configurable = facts.extendsHadoop(type.asType(), "mapred.JobConfigurable");
    boolean base = bases.contains(type) || (TypeFacts.isAbstract(type) && (task || configurable));
    if (base || WorkflowCandidate.isWorkflow(type)) {
      return;
    }
    if (reducer && !used.contains(type)) {
      idleReducerByPackage.putIfAbsent(facts.packageOf(type), type);
      if (JobFinder.isAnnotated(type, facts)) {
        findings.add(Problem.UNUSED_REDUCER.at(Place.of(type), TypeFacts.shortName(type)));
      }
      return;
    }
    if (!mayBeAnnotated.contains(type)) {
      misplaced(type, "on a job's mapper or reducer, or on the class that holds or names them");
    }
    for (Element member : type.getEnclosedElements()) {
      if (member.getKind().isField() && !task) {
        misplaced(member, "on a field of a mapper, combiner or reducer");
      } else if (member.getKind() == ElementKind.METHOD && !used.contains(type)) {
        misplaced(member, "on a method of one of a job's classes");
      }
    }
  }

  private void misplaced(Element element, String where) {
    Use.all(element)
        .forEach(use -> findings.add(Problem.MISPLACED.at(use.place(), use.name(), where)));
  }

  /** Whether the job has {@code @Aggregate} or {@code @TotalOrder(by = ...)}. */
  private boolean needsNoReducer(JobCandidate job) {
    return job.classes().stream()
        .flatMap(part -> facts.lineage(part.type()).stream())
        .flatMap(Use::all)
        .anyMatch(
            use ->
                use.name().equals(Use.AGGREGATE)
                    || (use.name().equals(Use.TOTAL_ORDER) && use.isWritten("by")));
  }

  /** Returns the jobs that pass. */
  List<JobCandidate> checkJobsWithoutReducer() {
    List<JobCandidate> passed = new ArrayList<>();
    for (JobCandidate job : jobs) {
      TypeElement idle = idleReducerByPackage.get(job.driver().packageName());
      if (idle != null
          && job.part(Role.REDUCER).isEmpty()
          && !job.saysMapOnly()
          && !needsNoReducer(job)) {
        findings.add(
            Problem.MISSING_REDUCER.at(
                job.place(), TypeFacts.shortName(job.origin()), TypeFacts.shortName(idle)));
      } else {
        passed.add(job);
      }
    }
    return passed;
  }
}
