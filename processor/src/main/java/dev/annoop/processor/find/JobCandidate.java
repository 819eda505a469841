package dev.annoop.processor.find;

import static java.util.Objects.requireNonNull;

import com.palantir.javapoet.ClassName;
import dev.annoop.processor.diagnostics.Place;
import dev.annoop.processor.types.Names;
import dev.annoop.processor.types.Part;
import dev.annoop.processor.types.Role;
import dev.annoop.processor.types.Use;
import java.util.ArrayList;
import java.util.EnumMap;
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
 * @param annotation its {@code @MapReduceJob}, if it has one
 * @param owner the class X, where it is neither the mapper nor the reducer
 * @param namedMappers those of the attribute {@code mappers}
 */
public record JobCandidate(
    TypeElement origin,
    ClassName driver,
    String stem,
    Optional<Use> annotation,
    Optional<TypeElement> owner,
    Map<Role, Part> parts,
    List<Part> namedMappers)
    implements Declared {
  public List<Part> mappers() {
    return namedMappers.isEmpty() ? List.of(mapper()) : namedMappers;
  }

  /** The job as it is for each of its inputs: with that one's mapper as the {@link #mapper}. */
  public List<JobCandidate> byInput() {
    return mappers().stream().map(this::with).toList();
  }

  private JobCandidate with(Part mapper) {
    Map<Role, Part> own = new EnumMap<>(parts);
    own.put(Role.MAPPER, mapper);
    return new JobCandidate(origin, driver, stem, annotation, owner, own, namedMappers);
  }

  /** The option of the mapper's input; "" if the job takes its input as arguments. */
  public String inputName() {
    return namedMappers.isEmpty()
        ? ""
        : Names.kebab(Names.withoutSuffix(mapper().type().getSimpleName().toString(), "Mapper"));
  }

  public Part mapper() {
    return requireNonNull(parts.get(Role.MAPPER));
  }

  public Optional<Part> part(Role role) {
    return Optional.ofNullable(parts.get(role));
  }

  /** The reducer, or else the mapper: the class that writes the job's output. */
  public Part lastTask() {
    return part(Role.REDUCER).orElse(mapper());
  }

  /** The classes in all roles, and all of several mappers. */
  public Stream<Part> allParts() {
    return Stream.concat(parts.values().stream(), namedMappers.stream());
  }

  public Optional<Integer> reducers() {
    return annotation.flatMap(use -> use.count("reducers"));
  }

  public boolean saysMapOnly() {
    return reducers().equals(Optional.of(0));
  }

  @Override
  public String name() {
    return annotation.flatMap(use -> use.text("name")).orElseGet(() -> Names.kebab(stem));
  }

  @Override
  public Place place() {
    return annotation.map(Use::place).orElseGet(() -> Place.of(origin));
  }

  /** The classes whose members count: mapper, combiner, reducer and owner. */
  public List<Part> classes() {
    List<Part> classes = new ArrayList<>(mappers());
    part(Role.COMBINER).ifPresent(classes::add);
    part(Role.REDUCER).ifPresent(classes::add);
    owner.ifPresent(type -> classes.add(new Part(type, Place.of(type))));
    return classes;
  }
}
