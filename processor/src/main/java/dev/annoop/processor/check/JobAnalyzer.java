package dev.annoop.processor.check;

import dev.annoop.processor.diagnostics.Finding;
import dev.annoop.processor.find.Candidate;
import dev.annoop.processor.model.InputModel;
import dev.annoop.processor.model.JobModel;
import dev.annoop.processor.model.Member;
import dev.annoop.processor.model.RowModel;
import dev.annoop.processor.types.Part;
import dev.annoop.processor.types.TypeFacts;
import dev.annoop.processor.types.Unresolved;
import dev.annoop.processor.types.Use;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.lang.model.element.Element;

/** Checks one job, and makes its model if nothing is wrong. */
public final class JobAnalyzer {
  private JobAnalyzer() {}

  /** With {@code besideWorkflow}, the module has a workflow, of which the job may be a step. */
  public static Optional<JobModel> analyze(
      Candidate job, boolean besideWorkflow, TypeFacts facts, List<Finding> findings) {
    try {
      List<Finding> own = new ArrayList<>();
      List<JobContext> inputs =
          job.byInput().stream().map(view -> new JobContext(view, facts, own)).toList();
      boolean mayBeStep = besideWorkflow || inputs.stream().anyMatch(input -> input.has(Use.STEP));
      inputs.forEach(input -> input.mayBeStep = mayBeStep);
      Optional<JobModel> model = model(inputs);
      findings.addAll(own);
      return model.filter(unused -> own.isEmpty());
    } catch (Unresolved e) {
      findings.add(e.at(job.origin()));
      return Optional.empty();
    }
  }

  private static Optional<JobModel> model(List<JobContext> inputs) {
    // In a join, the last mapper's values are those that are sorted and streamed.
    JobContext last = inputs.get(inputs.size() - 1);
    Candidate job = last.job;
    List<Member> configurers = ConfigureReader.read(last);
    for (JobContext input : inputs) {
      input.configured = !configurers.isEmpty();
      input.job.parts().values().forEach(part -> ClassChecks.checkUsable(input, part));
      AnnotationChecks.check(input);
    }
    FieldReader.Fields fields = FieldReader.ofJob(inputs);
    List<TypeFlow> flows =
        inputs.stream().flatMap(input -> TypeFlow.trace(input).stream()).toList();
    if (flows.size() < inputs.size()) {
      return Optional.empty();
    }
    MapperChecks.check(inputs, flows);
    List<RowModel> rows = new ArrayList<>(fields.rows());
    List<InputModel> models = new ArrayList<>();
    for (int i = 0; i < inputs.size(); i++) {
      RecordChecks.check(inputs.get(i), flows.get(i));
      rows.addAll(new RowChecks(inputs.get(i), flows.get(i)).check(i == inputs.size() - 1));
      models.add(new ModelReader(inputs.get(i), flows.get(i)).input());
    }
    boolean deprecated =
        Stream.of(
                Stream.concat(job.parts().values().stream(), job.mappers().stream())
                    .map(Part::type),
                flows.stream()
                    .flatMap(flow -> Stream.of(flow.takes(), flow.mapOutput(), flow.output()))
                    .flatMap(pair -> Stream.of(pair.key(), pair.value()))
                    .flatMap(type -> last.facts.element(type).stream()),
                Stream.concat(configurers.stream(), fields.members()).map(Member::element))
            .<Element>flatMap(named -> named)
            .anyMatch(last.facts.elements::isDeprecated);
    ModelReader reader = new ModelReader(last, flows.get(flows.size() - 1));
    return Optional.of(
        new JobModel(
            job.driver(),
            last.name(job.job()),
            reader.description(),
            Stream.concat(Stream.of(job.origin()), job.classes().stream().map(Part::type))
                .distinct()
                .toList(),
            models,
            reader.shuffle(rows),
            reader.output(),
            fields.sideOutputs(),
            fields.options(),
            configurers,
            rows,
            deprecated));
  }
}
