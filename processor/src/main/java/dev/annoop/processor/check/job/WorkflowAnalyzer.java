package dev.annoop.processor.check.job;

import dev.annoop.processor.check.ClassChecks;
import dev.annoop.processor.check.Scope;
import dev.annoop.processor.check.field.FieldReader;
import dev.annoop.processor.diagnostics.Finding;
import dev.annoop.processor.diagnostics.Place;
import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.find.WorkflowCandidate;
import dev.annoop.processor.model.Member;
import dev.annoop.processor.model.WorkflowModel;
import dev.annoop.processor.types.Part;
import dev.annoop.processor.types.TypeFacts;
import dev.annoop.processor.types.Use;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;

/** Checks one workflow, and makes its model if nothing is wrong. */
public final class WorkflowAnalyzer {
  private static final String FLOW = "dev.annoop.runtime.Flow";

  private WorkflowAnalyzer() {}

  public static Optional<WorkflowModel> analyze(
      WorkflowCandidate workflow, TypeFacts facts, List<Finding> findings) {
    return Scope.analyze(workflow, facts, findings, scope -> Optional.of(model(scope, workflow)));
  }

  private static WorkflowModel model(Scope scope, WorkflowCandidate workflow) {
    TypeElement type = workflow.origin();
    Part part = new Part(type, Place.of(type));
    ClassChecks.checkUsable(scope, part);
    Optional<ExecutableElement> run = runMethod(scope, type);
    if (run.isEmpty() || !type.getTypeParameters().isEmpty()) {
      String fault =
          run.isEmpty()
              ? "the driver finds no run(Flow) to call. Add one that is not private or static"
              : "it is generic. Remove its type parameters";
      scope.report(Problem.BAD_WORKFLOW, part.place(), part, fault);
    }
    scope.facts.lineage(type).forEach(owner -> checkNothingMisplaced(scope, owner, part));
    FieldReader fields = FieldReader.ofWorkflow(scope, part);
    return new WorkflowModel(
        workflow.driver(),
        scope.name(Optional.of(workflow.use())),
        workflow.use().text("description"),
        type,
        fields.options(),
        Stream.of(Stream.of(type), run.stream(), fields.members().map(Member::element))
            .<Element>flatMap(named -> named)
            .anyMatch(scope.facts.elements::isDeprecated));
  }

  private static Optional<ExecutableElement> runMethod(Scope scope, TypeElement type) {
    return scope
        .facts
        .allMethods(type)
        .filter(
            method ->
                method.getSimpleName().contentEquals("run")
                    && method.getParameters().size() == 1
                    && scope.facts.is(method.getParameters().get(0).asType(), FLOW)
                    && !method.getModifiers().contains(Modifier.STATIC)
                    && scope.facts.isOpenTo(scope.packageName(), method))
        .findFirst();
  }

  private static void checkNothingMisplaced(Scope scope, TypeElement type, Part workflow) {
    for (Use use : Use.allWithin(type).toList()) {
      if (!List.of(Use.WORKFLOW, Use.PARAM, Use.MAP_REDUCE_JOB).contains(use.name())) {
        Place place = scope.facts.isSource(type) ? use.place() : workflow.place();
        scope.report(Problem.MISPLACED, place, use.name(), "in the job of a step");
      }
    }
  }
}
