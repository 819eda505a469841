package dev.annoop.processor.find;

import static java.util.Objects.requireNonNull;

import com.palantir.javapoet.ClassName;
import dev.annoop.processor.diagnostics.Place;
import dev.annoop.processor.types.Names;
import dev.annoop.processor.types.Part;
import dev.annoop.processor.types.Role;
import dev.annoop.processor.types.Use;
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
 * @param owner the class X, where it is neither the mapper nor the reducer
 * @param namedMappers those of the attribute {@code mappers}
 */
public record Candidate(
    TypeElement origin,
    ClassName driver,
    String stem,
    Optional<Use> job,
    Optional<TypeElement> owner,
    Map<Role, Part> parts,
    List<Part> namedMappers)
    implements Declared {
  public List<Part> mappers() {
    return namedMappers.isEmpty() ? List.of(mapper()) : namedMappers;
  }

  /** The job as it is for each of its inputs: with that one's mapper as the {@link #mapper}. */
  public List<Candidate> byInput() {
    return mappers().stream().map(this::with).toList();
  }

  private Candidate with(Part mapper) {
    Map<Role, Part> own = new EnumMap<>(parts);
    own.put(Role.MAPPER, mapper);
    return new Candidate(origin, driver, stem, job, owner, own, namedMappers);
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

  public Optional<Integer> reducers() {
    return job.flatMap(use -> use.count("reducers"));
  }

  public boolean saysMapOnly() {
    return reducers().equals(Optional.of(0));
  }

  @Override
  public String name() {
    return job.flatMap(use -> use.string("name"))
        .filter(name -> !name.isEmpty())
        .orElseGet(() -> Names.kebab(stem));
  }

  @Override
  public Place place() {
    return job.map(Use::place).orElseGet(() -> Place.of(origin));
  }

  /** The classes whose members count: mapper, combiner, reducer and owner. */
  public List<Part> classes() {
    return Stream.concat(
            mappers().stream(),
            Stream.of(
                    part(Role.COMBINER),
                    part(Role.REDUCER),
                    owner.map(type -> new Part(type, Place.of(type))))
                .flatMap(Optional::stream))
        .toList();
  }
}
