package dev.annoop.processor.find;

import static java.util.Objects.requireNonNull;

import com.palantir.javapoet.ClassName;
import dev.annoop.processor.diagnostics.Place;
import dev.annoop.processor.types.Names;
import dev.annoop.processor.types.Part;
import dev.annoop.processor.types.Role;
import dev.annoop.processor.types.Use;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javax.lang.model.element.TypeElement;

/**
 * A job whose classes have been paired, but not yet checked.
 *
 * @param origin the class that makes the job
 * @param stem the X of XDriver
 * @param owner the class X, where it is neither the mapper nor the reducer
 */
public record Candidate(
    TypeElement origin,
    ClassName driver,
    String stem,
    Optional<Use> job,
    Optional<TypeElement> owner,
    Map<Role, Part> parts) {

  public Part mapper() {
    return requireNonNull(parts.get(Role.MAPPER));
  }

  public Optional<Part> part(Role role) {
    return Optional.ofNullable(parts.get(role));
  }

  public Optional<Integer> reducers() {
    return job.flatMap(use -> use.count("reducers"));
  }

  public boolean saysMapOnly() {
    return reducers().equals(Optional.of(0));
  }

  public String name() {
    return job.flatMap(use -> use.string("name"))
        .filter(name -> !name.isEmpty())
        .orElseGet(() -> Names.kebab(stem));
  }

  public Place place() {
    return job.map(Use::place).orElseGet(() -> Place.of(origin));
  }

  /** The classes whose members count: mapper, combiner, reducer and owner. */
  public List<Part> classes() {
    return Stream.of(
            part(Role.MAPPER),
            part(Role.COMBINER),
            part(Role.REDUCER),
            owner.map(type -> new Part(type, Place.of(type))))
        .flatMap(Optional::stream)
        .toList();
  }
}
