package dev.annoop.processor.check.field;

import dev.annoop.processor.check.Scope;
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
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;

/** Finds and checks a job's {@code @Configure} methods. */
public final class ConfigureReader {
  private ConfigureReader() {}

  /**
   * Returns base classes' methods first, and those of the job's own class last, so that they win.
   */
  public static List<Member> read(Scope scope, List<Part> classes) {
    Set<Member> found = new LinkedHashSet<>();
    for (Part part : classes) {
      List<TypeElement> lineage = new ArrayList<>(scope.facts.lineage(part.type()));
      Collections.reverse(lineage);
      lineage.stream()
          .flatMap(TypeFacts::methods)
          .filter(method -> Use.on(method, Use.CONFIGURE).isPresent())
          .forEach(method -> found.add(read(scope, method, part)));
    }
    return List.copyOf(found);
  }

  private static Member read(Scope scope, ExecutableElement method, Part part) {
    TypeFacts facts = scope.facts;
    List<? extends Element> parameters = method.getParameters();
    if (!method.getModifiers().contains(Modifier.STATIC)
        || !facts.isVisibleFrom(facts.packageOf(method), method)
        || parameters.size() != 1
        || !facts.isAssignable(facts.hadoopType("mapreduce.Job"), parameters.get(0).asType())) {
      scope.report(
          Problem.BAD_CONFIGURE, facts.place(method, part.place()), method.getSimpleName());
    }
    return new Member(method, facts.isVisibleFrom(scope.packageName(), method));
  }
}
