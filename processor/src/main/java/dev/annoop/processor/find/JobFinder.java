package dev.annoop.processor.find;

import static java.util.stream.Collectors.joining;

import com.palantir.javapoet.ClassName;
import dev.annoop.processor.diagnostics.Finding;
import dev.annoop.processor.diagnostics.Place;
import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.types.Names;
import dev.annoop.processor.types.Part;
import dev.annoop.processor.types.Role;
import dev.annoop.processor.types.TypeFacts;
import dev.annoop.processor.types.Unresolved;
import dev.annoop.processor.types.Use;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.lang.model.element.NestingKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeMirror;

/**
 * Finds the jobs among the classes being compiled, and pairs their mappers, combiners and reducers.
 */
public final class JobFinder {
  private final TypeFacts facts;
  private final Kin kin;
  private final List<Finding> findings;
  private final List<Candidate> jobs = new ArrayList<>();

  /** Classes that a {@code @MapReduceJob} uses, and that so make no job of their own. */
  private final Set<TypeElement> claimed = new HashSet<>();

  /** Classes that other classes being compiled extend. */
  private final Set<TypeElement> bases;

  private JobFinder(Set<TypeElement> bases, TypeFacts facts, List<Finding> findings) {
    this.bases = bases;
    this.facts = facts;
    this.findings = findings;
    this.kin = new Kin(facts, bases);
  }

  public static List<Candidate> find(
      List<TypeElement> types, Set<TypeElement> bases, TypeFacts facts, List<Finding> findings) {
    JobFinder finder = new JobFinder(bases, facts, findings);
    finder.forEach(
        types,
        type -> Use.on(type, Use.MAP_REDUCE_JOB).ifPresent(job -> finder.addExplicit(type, job)));
    finder.jobs.forEach(
        job ->
            Stream.concat(job.parts().values().stream(), job.mappers().stream())
                .forEach(part -> finder.claimed.add(part.type())));
    finder.forEach(types, finder::addConventional);
    Inheritance inheritance = new Inheritance(List.copyOf(finder.jobs), finder.kin, facts);
    finder.jobs.removeIf(
        job ->
            job.byInput().stream()
                .flatMap(input -> inheritance.check(input).stream())
                .findFirst()
                .map(findings::add)
                .isPresent());
    Leftovers leftovers = new Leftovers(finder.jobs, finder.bases, facts, findings);
    // A class whose pairing failed would only be reported twice.
    if (findings.isEmpty()) {
      finder.forEach(types, leftovers::check);
    }
    return leftovers.checkJobsWithoutReducer();
  }

  private void forEach(List<TypeElement> types, Consumer<TypeElement> step) {
    for (TypeElement type : types) {
      try {
        step.accept(type);
      } catch (Unresolved e) {
        if (Stream.concat(Stream.of(type), type.getEnclosedElements().stream())
            .anyMatch(e2 -> Use.all(e2).findAny().isPresent())) {
          findings.add(e.at(type));
        }
      }
    }
  }

  private void addExplicit(TypeElement carrier, Use job) {
    int before = findings.size();
    Map<Role, Part> parts = new EnumMap<>(Role.class);
    for (Role role : Role.values()) {
      job.type(role.attribute)
          .flatMap(type -> part(type, role, job.place(role.attribute), facts, findings))
          .ifPresent(part -> parts.put(role, part));
    }
    List<Part> mappers =
        job.types("mappers").stream()
            .flatMap(
                type -> part(type, Role.MAPPER, job.place("mappers"), facts, findings).stream())
            .toList();
    if (!mappers.isEmpty()
        && (parts.put(Role.MAPPER, mappers.get(0)) != null || facts.plays(carrier, Role.MAPPER))) {
      findings.add(Problem.CONFLICT.at(job.place("mappers"), "mappers", "mapper, or on a mapper"));
    }
    if (mappers.stream().map(Part::type).distinct().count() < mappers.size()) {
      findings.add(Problem.SAME_MAPPER.at(job.place("mappers")));
    }
    if (WorkflowCandidate.isWorkflow(carrier)) {
      findings.add(Problem.CONFLICT.at(job.place(), "@MapReduceJob", "@Workflow"));
    }
    if (findings.size() > before) {
      return;
    }
    String stem = carrier.getSimpleName().toString();
    TypeElement holder = carrier;
    for (Role role : List.of(Role.MAPPER, Role.REDUCER)) {
      if (facts.plays(carrier, role)) {
        Part named = parts.putIfAbsent(role, new Part(carrier, Place.of(carrier)));
        if (named != null && !named.type().equals(carrier)) {
          findings.add(
              Problem.CONFLICT.at(
                  job.place(role.attribute),
                  role.attribute + " = " + named + ".class",
                  "@MapReduceJob on another " + role.attribute));
          return;
        }
        stem = Names.withoutSuffix(stem, Names.capitalized(role.attribute));
        // Adding the annotation to the one nested job of a class does not rename that job.
        if (carrier.getEnclosingElement() instanceof TypeElement outer
            && holdsOnlyThisJob(outer, parts)) {
          holder = outer;
        }
      }
    }
    complete(
            carrier,
            holder,
            holder.equals(carrier) ? stem : kin.stemOf(holder),
            Optional.of(job),
            parts,
            mappers)
        .ifPresent(jobs::add);
  }

  private boolean holdsOnlyThisJob(TypeElement outer, Map<Role, Part> parts) {
    List<TypeElement> mappers = kin.nested(outer, Role.MAPPER);
    Part mapper = parts.get(Role.MAPPER);
    return mappers.size() == 1
        && !WorkflowCandidate.isWorkflow(outer)
        && (mapper == null || mapper.type().equals(mappers.get(0)))
        && Stream.concat(Stream.of(outer), outer.getEnclosedElements().stream())
                .filter(element -> Use.on(element, Use.MAP_REDUCE_JOB).isPresent())
                .count()
            == 1;
  }

  private void addConventional(TypeElement type) {
    // The classes in a workflow pair as those in a package do.
    if (WorkflowCandidate.isWorkflow(type)) {
      return;
    }
    Map<Role, Part> parts = new EnumMap<>(Role.class);
    List<TypeElement> mappers = new ArrayList<>(kin.nested(type, Role.MAPPER));
    if ((type.getNestingKind() == NestingKind.TOP_LEVEL
            || WorkflowCandidate.isWorkflow(type.getEnclosingElement()))
        && kin.isUsable(type, Role.MAPPER)) {
      mappers.add(type);
    }
    mappers.removeAll(claimed);
    if (mappers.isEmpty() || Use.on(type, Use.MAP_REDUCE_JOB).isPresent()) {
      return;
    }
    String stem = kin.stemOf(type);
    boolean annotated =
        Stream.of(
                mappers.stream(),
                Stream.of(type),
                kin.nested(type, Role.REDUCER).stream(),
                kin.sibling(type, stem, Role.REDUCER).stream(),
                kin.sibling(type, stem, Role.COMBINER).stream())
            .flatMap(classes -> classes)
            .anyMatch(member -> !claimed.contains(member) && isAnnotated(member, facts));
    if (annotated && pick(type, Role.MAPPER, mappers, parts)) {
      complete(type, type, stem, Optional.empty(), parts, List.of()).ifPresent(jobs::add);
    }
  }

  /** Fills the open roles from the holder itself, the classes nested in it, and those beside it. */
  private Optional<Candidate> complete(
      TypeElement origin,
      TypeElement holder,
      String stem,
      Optional<Use> job,
      Map<Role, Part> parts,
      List<Part> namedMappers) {
    boolean mapOnly = job.flatMap(use -> use.count("reducers")).equals(Optional.of(0));
    for (Role role :
        mapOnly ? List.of(Role.MAPPER) : List.of(Role.MAPPER, Role.REDUCER, Role.COMBINER)) {
      if (!parts.containsKey(role)
          && !pick(holder, role, choices(holder, stem, role, parts), parts)) {
        return Optional.empty();
      }
    }
    if (!parts.containsKey(Role.MAPPER)) {
      findings.add(
          Problem.NO_MAPPER.at(job.orElseThrow().place(), TypeFacts.shortName(origin), stem));
      return Optional.empty();
    }
    Optional<TypeElement> owner =
        Optional.of(holder)
            .filter(type -> parts.values().stream().noneMatch(part -> part.type().equals(type)));
    return Optional.of(
        new Candidate(
            origin,
            ClassName.get(facts.packageOf(origin), stem + "Driver"),
            stem,
            job,
            owner,
            parts,
            namedMappers));
  }

  private List<TypeElement> choices(
      TypeElement holder, String stem, Role role, Map<Role, Part> parts) {
    Set<TypeElement> choices = new LinkedHashSet<>(kin.nested(holder, role));
    if (role != Role.MAPPER) {
      choices.removeIf(
          type ->
              type.getSimpleName().toString().matches(".*Combiner?") != (role == Role.COMBINER));
    }
    if (role != Role.COMBINER && kin.isUsable(holder, role)) {
      choices.add(holder);
    }
    kin.sibling(holder, stem, role).ifPresent(choices::add);
    // A named combiner is the reducer only if there is no other.
    Part combiner = parts.get(Role.COMBINER);
    if (role == Role.REDUCER && combiner != null && choices.size() > 1) {
      choices.remove(combiner.type());
    }
    return List.copyOf(choices);
  }

  /** Takes the only choice, if there is one. Returns false after reporting a problem. */
  private boolean pick(
      TypeElement holder, Role role, List<TypeElement> choices, Map<Role, Part> parts) {
    if (choices.size() > 1) {
      String names = choices.stream().map(TypeFacts::shortName).sorted().collect(joining(", "));
      findings.add(
          Problem.AMBIGUOUS.at(
              Place.of(holder), TypeFacts.shortName(holder), role.attribute, names));
      return false;
    }
    if (choices.isEmpty()) {
      return true;
    }
    Optional<Part> part =
        part(
            choices.get(0).asType(),
            role,
            facts.place(choices.get(0), Place.of(holder)),
            facts,
            findings);
    part.ifPresent(found -> parts.put(role, found));
    return part.isPresent();
  }

  /** The class in a role, or empty after reporting that it cannot play it. */
  public static Optional<Part> part(
      TypeMirror type, Role role, Place named, TypeFacts facts, List<Finding> findings) {
    Optional<TypeElement> element = facts.element(type).filter(found -> facts.plays(found, role));
    if (element.isEmpty()) {
      findings.add(
          Problem.WRONG_ROLE.at(named, facts.shortName(type), role.attribute, role.requirement));
    }
    return element.map(found -> new Part(found, facts.place(found, named)));
  }

  /**
   * Whether the class, a superclass, or one of their fields or methods has an Annoop annotation.
   */
  static boolean isAnnotated(TypeElement type, TypeFacts facts) {
    return facts.lineage(type).stream()
        .filter(owner -> !TypeFacts.name(owner).startsWith("java."))
        .flatMap(
            owner ->
                Stream.concat(
                    Stream.of(owner),
                    owner.getEnclosedElements().stream()
                        .filter(member -> !(member instanceof TypeElement))))
        .flatMap(Use::all)
        .anyMatch(use -> !use.name().equals(Use.MAP_REDUCE_JOB));
  }
}
