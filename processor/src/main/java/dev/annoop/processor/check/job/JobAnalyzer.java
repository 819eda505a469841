package dev.annoop.processor.check.job;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.TypeName;
import dev.annoop.processor.check.ClassChecks;
import dev.annoop.processor.check.JobContext;
import dev.annoop.processor.check.Scope;
import dev.annoop.processor.check.field.ConfigureReader;
import dev.annoop.processor.check.field.FieldReader;
import dev.annoop.processor.check.flow.KeyValue;
import dev.annoop.processor.check.flow.TypeFlow;
import dev.annoop.processor.diagnostics.Finding;
import dev.annoop.processor.find.JobCandidate;
import dev.annoop.processor.model.AggregateModel;
import dev.annoop.processor.model.InputModel;
import dev.annoop.processor.model.JobModel;
import dev.annoop.processor.model.Member;
import dev.annoop.processor.model.RecordTypes;
import dev.annoop.processor.types.Names;
import dev.annoop.processor.types.Part;
import dev.annoop.processor.types.TypeFacts;
import dev.annoop.processor.types.Use;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeMirror;

/** Checks one job, and makes its model if nothing is wrong. */
public final class JobAnalyzer {
  private JobAnalyzer() {}

  /** With {@code besideWorkflow}, the module has a workflow, of which the job may be a step. */
  public static Optional<JobModel> analyze(
      JobCandidate job, boolean besideWorkflow, TypeFacts facts, List<Finding> findings) {
    return Scope.analyze(job, facts, findings, scope -> model(scope, job, besideWorkflow));
  }

  private static Optional<JobModel> model(Scope scope, JobCandidate job, boolean besideWorkflow) {
    List<Member> configurers = ConfigureReader.read(scope, job.classes());
    List<JobContext> inputs =
        job.byInput().stream()
            .map(view -> new JobContext(scope, view, !configurers.isEmpty(), besideWorkflow))
            .toList();
    for (JobContext input : inputs) {
      input.job.parts().values().forEach(part -> ClassChecks.checkUsable(input, part));
      AnnotationChecks.check(input);
    }
    FieldReader fields = FieldReader.ofJob(inputs);
    List<TypeFlow> flows =
        inputs.stream().flatMap(input -> TypeFlow.trace(input).stream()).toList();
    if (flows.size() < inputs.size()) {
      return Optional.empty();
    }
    MapperChecks.check(inputs, flows);
    // In a join, the last mapper's values are those that are sorted and streamed.
    int last = inputs.size() - 1;
    SettingsReader settings = new SettingsReader(job);
    List<InputModel> models = new ArrayList<>();
    for (int i = 0; i <= last; i++) {
      JobContext input = inputs.get(i);
      TypeFlow flow = flows.get(i);
      new RecordChecks(input, scope.facts).check(flow);
      new RowChecks(input, flow).check(i == last);
      settings.readInput(input, flow);
      models.add(
          new InputModel(input.job.inputName(), generic(scope, flow.takes()), input.has(Use.STEP)));
    }
    String name = scope.name(job.annotation());
    Optional<AggregateModel> aggregate = settings.readRest(inputs.get(last), flows.get(last));
    Stream<Element> named =
        Stream.of(
                job.allParts().map(Part::type),
                flows.stream()
                    .flatMap(flow -> Stream.of(flow.takes(), flow.mapOutput(), flow.output()))
                    .flatMap(KeyValue::both)
                    .flatMap(type -> scope.facts.element(type).stream()),
                Stream.concat(configurers.stream(), fields.members()).map(Member::element))
            .flatMap(elements -> elements);
    return Optional.of(
        new JobModel(
            job.driver(),
            name,
            Stream.concat(Stream.of(job.origin()), job.classes().stream().map(Part::type))
                .distinct()
                .toList(),
            models,
            generic(scope, flows.get(last).output()),
            settings.all(),
            aggregate,
            fields.sideOutputs(),
            fields.options(),
            configurers,
            scope.rows,
            named.anyMatch(scope.facts.elements::isDeprecated)));
  }

  private static RecordTypes generic(Scope scope, KeyValue types) {
    return new RecordTypes(generic(scope, types.key()), generic(scope, types.value()));
  }

  /** The type as a driver can name it without raw types. */
  private static TypeName generic(Scope scope, TypeMirror type) {
    Optional<TypeElement> element = scope.facts.element(type);
    if (element.isEmpty()) {
      return TypeName.get(scope.facts.types.erasure(type));
    }
    return scope.facts.isVisibleFrom(scope.packageName(), element.get())
        ? Names.withWildcards(element.get())
        : ClassName.OBJECT;
  }
}
