package dev.annoop.processor.check;

import dev.annoop.processor.diagnostics.Finding;
import dev.annoop.processor.diagnostics.Place;
import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.find.WorkflowCandidate;
import dev.annoop.processor.model.Member;
import dev.annoop.processor.model.WorkflowModel;
import dev.annoop.processor.types.Part;
import dev.annoop.processor.types.TypeFacts;
import dev.annoop.processor.types.Unresolved;
import dev.annoop.processor.types.Use;
import java.util.ArrayList;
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
    TypeElement type = workflow.origin();
    try {
      Scope scope = new Scope(workflow, facts, new ArrayList<>());
      Part part = new Part(type, Place.of(type));
      ClassChecks.checkUsable(scope, part);
      Optional<ExecutableElement> run = runMethod(scope, type);
      if (run.isEmpty() || !type.getTypeParameters().isEmpty()) {
        scope.report(
            Problem.BAD_WORKFLOW,
            part.place(),
            part,
            run.isEmpty()
                ? "the driver finds no run(Flow) to call. Add one that is not private or static"
                : "it is generic. Remove its type parameters");
      }
      facts.lineage(type).forEach(owner -> checkNothingMisplaced(scope, owner, part));
      FieldReader.Fields fields = FieldReader.ofWorkflow(scope, part);
      WorkflowModel model =
          new WorkflowModel(
              workflow.driver(),
              scope.name(Optional.of(workflow.use())),
              workflow.use().string("description").filter(text -> !text.isEmpty()),
              type,
              fields.options(),
              Stream.of(Stream.of(type), run.stream(), fields.members().map(Member::element))
                  .<Element>flatMap(named -> named)
                  .anyMatch(facts.elements::isDeprecated));
      findings.addAll(scope.findings);
      return Optional.of(model).filter(unused -> scope.findings.isEmpty());
    } catch (Unresolved e) {
      findings.add(e.at(type));
      return Optional.empty();
    }
  }

  private static Optional<ExecutableElement> runMethod(Scope scope, TypeElement type) {
    return scope.facts.lineage(type).stream()
        .flatMap(TypeFacts::methods)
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
    Stream.concat(
            Stream.of(type),
            type.getEnclosedElements().stream().filter(member -> !(member instanceof TypeElement)))
        .flatMap(Use::all)
        .filter(use -> !List.of(Use.WORKFLOW, Use.PARAM, Use.MAP_REDUCE_JOB).contains(use.name()))
        .forEach(
            use ->
                scope.report(
                    Problem.MISPLACED,
                    scope.facts.isSource(type) ? use.place() : workflow.place(),
                    use.name(),
                    "in the job of a step"));
  }
}
