package dev.annoop.processor.find;

import com.palantir.javapoet.ClassName;
import dev.annoop.processor.diagnostics.Place;
import dev.annoop.processor.types.Names;
import dev.annoop.processor.types.TypeFacts;
import dev.annoop.processor.types.Use;
import java.util.Optional;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import org.jspecify.annotations.Nullable;

/** A class with {@code @Workflow}, not yet checked. */
public record WorkflowCandidate(TypeElement origin, ClassName driver, Use use) implements Declared {
  public static Optional<WorkflowCandidate> of(TypeElement type, TypeFacts facts) {
    ClassName driver = ClassName.get(facts.packageOf(type), type.getSimpleName() + "Driver");
    return Use.on(type, Use.WORKFLOW).map(use -> new WorkflowCandidate(type, driver, use));
  }

  static boolean isWorkflow(@Nullable Element element) {
    return element != null && Use.on(element, Use.WORKFLOW).isPresent();
  }

  @Override
  public String name() {
    return use.text("name").orElseGet(() -> Names.kebab(origin.getSimpleName().toString()));
  }

  @Override
  public Place place() {
    return use.place();
  }
}
