package dev.annoop.processor.check;

import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.model.Member;
import dev.annoop.processor.types.Part;
import dev.annoop.processor.types.TypeFacts;
import dev.annoop.processor.types.Use;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;

/** Finds and checks a job's {@code @Configure} methods. */
final class ConfigureReader {
  private ConfigureReader() {}

  /** Base classes before their subclasses, and the job's own class last, so that it wins. */
  static List<Member> read(JobContext context) {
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
