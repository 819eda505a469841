package dev.annoop.processor.check;

import dev.annoop.processor.diagnostics.Finding;
import dev.annoop.processor.diagnostics.Place;
import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.find.Candidate;
import dev.annoop.processor.model.FieldModel;
import dev.annoop.processor.model.JobModel;
import dev.annoop.processor.model.Member;
import dev.annoop.processor.model.RowModel;
import dev.annoop.processor.types.Part;
import dev.annoop.processor.types.TypeFacts;
import dev.annoop.processor.types.Unresolved;
import dev.annoop.processor.types.Use;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;

/** Checks one job, and makes its model if nothing is wrong. */
public final class JobAnalyzer {
  private JobAnalyzer() {}

  public static Optional<JobModel> analyze(Candidate job, TypeFacts facts, List<Finding> findings) {
    try {
      JobContext context = new JobContext(job, facts);
      Optional<JobModel> model = model(context);
      findings.addAll(context.findings);
      return model.filter(unused -> context.findings.isEmpty());
    } catch (Unresolved e) {
      findings.add(
          Problem.UNRESOLVED.at(
              Place.of(job.origin()),
              TypeFacts.shortName(job.origin()),
              String.valueOf(e.getMessage())));
      return Optional.empty();
    }
  }

  private static Optional<JobModel> model(JobContext context) {
    Candidate job = context.job;
    List<Member> configurers = configurers(context);
    context.configured = !configurers.isEmpty();
    job.parts().values().forEach(part -> ClassChecks.checkUsable(context, part));
    AnnotationChecks.check(context);
    List<FieldModel> fields = FieldReader.read(context);
    return TypeFlow.trace(context)
        .map(
            flow -> {
              RecordChecks.check(context, flow);
              List<RowModel> rows = new RowChecks(context, flow).check();
              List<TypeElement> sources =
                  Stream.concat(Stream.of(job.origin()), job.classes().stream().map(Part::type))
                      .distinct()
                      .toList();
              boolean deprecated =
                  Stream.of(
                          job.parts().values().stream().map(Part::type),
                          Stream.of(flow.mapOutput(), flow.output())
                              .flatMap(pair -> Stream.of(pair.key(), pair.value()))
                              .flatMap(type -> context.facts.element(type).stream()),
                          Stream.concat(
                                  configurers.stream(), fields.stream().map(FieldModel::field))
                              .map(Member::element))
                      .<Element>flatMap(named -> named)
                      .anyMatch(context.facts.elements::isDeprecated);
              ModelReader reader = new ModelReader(context, flow);
              return new JobModel(
                  job.driver(),
                  reader.name(),
                  reader.description(),
                  sources,
                  List.of(reader.input()),
                  reader.shuffle(),
                  List.of(reader.output()),
                  fields,
                  configurers,
                  rows,
                  deprecated);
            });
  }

  /** Base classes before their subclasses, and the job's own class last, so that it wins. */
  private static List<Member> configurers(JobContext context) {
    TypeFacts facts = context.facts;
    Set<Member> found = new LinkedHashSet<>();
    for (Part part : context.job.classes()) {
      List<TypeElement> lineage = new ArrayList<>(facts.lineage(part.type()));
      Collections.reverse(lineage);
      lineage.stream()
          .flatMap(TypeFacts::methods)
          .filter(method -> Use.on(method, Use.CONFIGURE).isPresent())
          .forEach(
              method -> {
                if (!method.getModifiers().contains(Modifier.STATIC)
                    || !facts.isVisibleFrom(facts.packageOf(method), method)
                    || method.getParameters().size() != 1
                    || !facts.isAssignable(
                        facts.hadoopType("mapreduce.Job"),
                        method.getParameters().get(0).asType())) {
                  context.report(
                      Problem.BAD_CONFIGURE,
                      facts.place(method, part.place()),
                      method.getSimpleName());
                }
                found.add(new Member(method, facts.isVisibleFrom(context.packageName(), method)));
              });
    }
    return List.copyOf(found);
  }
}
