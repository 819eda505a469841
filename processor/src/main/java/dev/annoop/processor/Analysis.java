package dev.annoop.processor;

import static java.util.stream.Collectors.toSet;

import com.palantir.javapoet.ClassName;
import dev.annoop.processor.check.job.JobAnalyzer;
import dev.annoop.processor.check.job.WorkflowAnalyzer;
import dev.annoop.processor.check.row.RowAnalyzer;
import dev.annoop.processor.diagnostics.Finding;
import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.find.Declared;
import dev.annoop.processor.find.JobCandidate;
import dev.annoop.processor.find.JobFinder;
import dev.annoop.processor.find.WorkflowCandidate;
import dev.annoop.processor.model.JobModel;
import dev.annoop.processor.model.RowModel;
import dev.annoop.processor.model.WorkflowModel;
import dev.annoop.processor.types.TypeFacts;
import dev.annoop.processor.types.Unresolved;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.util.ElementFilter;

/**
 * Finds and checks the jobs of a compilation, round by round. A job that is not right yet is tried
 * again in the next round, because another processor may supply what it lacks.
 */
final class Analysis {
  private final ProcessingEnvironment environment;
  private int rounds;

  // These hold names, because a compiler may replace its elements between rounds.
  private final Set<String> sourceNames = new TreeSet<>();
  private final Set<String> compiledNames = new TreeSet<>();

  /** For each driver that has been written, the classes that its job had then. */
  private final Map<ClassName, String> doneClasses = new HashMap<>();

  /** What one round found: the jobs that are newly ready, and all that is wrong so far. */
  record Round(
      List<JobModel> ready,
      List<WorkflowModel> workflows,
      List<RowModel> rows,
      List<Finding> findings) {}

  Analysis(ProcessingEnvironment environment) {
    this.environment = environment;
  }

  /** Adds classes of the same module that are not being compiled again. */
  void addCompiled(Set<String> names) {
    compiledNames.addAll(names);
  }

  Round next(Set<? extends Element> roots) {
    ElementFilter.typesIn(roots).forEach(type -> sourceNames.add(TypeFacts.name(type)));
    TypeFacts facts =
        new TypeFacts(
            environment.getElementUtils(), environment.getTypeUtils(), sourceNames, rounds++ == 0);
    List<TypeElement> types =
        Stream.concat(sourceNames.stream(), compiledNames.stream())
            .distinct()
            .map(facts.elements::getTypeElement)
            .filter(Objects::nonNull)
            .flatMap(Analysis::withNested)
            .toList();

    List<Finding> findings = new ArrayList<>();
    List<JobModel> ready = new ArrayList<>();
    Set<TypeElement> bases =
        types.stream()
            .map(TypeElement::getSuperclass)
            .filter(base -> base.getKind() == TypeKind.DECLARED)
            .map(base -> (TypeElement) facts.types.asElement(base))
            .collect(toSet());
    List<JobCandidate> jobs = JobFinder.find(types, bases, facts, findings);
    List<WorkflowCandidate> flows =
        types.stream().flatMap(type -> WorkflowCandidate.of(type, facts).stream()).toList();
    Set<TypeElement> clashing =
        findClashes(Stream.<Declared>concat(jobs.stream(), flows.stream()).toList(), findings);
    List<WorkflowModel> workflows = new ArrayList<>();
    for (WorkflowCandidate flow : flows) {
      if (!clashing.contains(flow.origin()) && !doneClasses.containsKey(flow.driver())) {
        WorkflowAnalyzer.analyze(flow, facts, findings).ifPresent(workflows::add);
      }
    }
    workflows.forEach(flow -> doneClasses.put(flow.driver(), ""));
    for (JobCandidate job : jobs) {
      if (clashing.contains(job.origin())) {
        continue;
      }
      String classes = job.parts().toString();
      String done = doneClasses.get(job.driver());
      if (done == null) {
        Optional<JobModel> model = JobAnalyzer.analyze(job, !flows.isEmpty(), facts, findings);
        model.ifPresent(ready::add);
        model.ifPresent(unused -> doneClasses.put(job.driver(), classes));
      } else if (!done.equals(classes)) {
        findings.add(Problem.LATE_CLASS.at(job.place(), job.driver().simpleName()));
      }
    }
    List<RowModel> rows = new ArrayList<>();
    ready.forEach(job -> rows.addAll(job.rows()));

    types.stream()
        .filter(facts::isSource)
        .forEach(type -> rows.addAll(RowAnalyzer.ofSource(type, facts, findings, bases)));
    return new Round(ready, workflows, rows, findings);
  }

  private static Stream<TypeElement> withNested(TypeElement type) {
    return Stream.concat(
        Stream.of(type),
        ElementFilter.typesIn(type.getEnclosedElements()).stream().flatMap(Analysis::withNested));
  }

  private static Set<TypeElement> findClashes(List<Declared> jobs, List<Finding> findings) {
    Map<String, Declared> firsts = new HashMap<>();
    Set<TypeElement> clashing = new HashSet<>();
    for (Declared job : jobs) {
      try {
        for (String what : List.of("class " + job.driver(), "job '" + job.name() + "'")) {
          Declared first = firsts.putIfAbsent(what, job);
          if (first != null && clashing.add(job.origin())) {
            clashing.add(first.origin());
            String one = TypeFacts.name(first.origin());
            String other = TypeFacts.name(job.origin());
            findings.add(Problem.DUPLICATE_JOB.at(job.place(), one, other, what));
          }
        }
      } catch (Unresolved e) {
        // The job's name is not known yet, which its own analysis reports.
      }
    }
    return clashing;
  }
}
