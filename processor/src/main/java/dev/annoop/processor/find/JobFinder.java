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
 * The roles that no annotation names are filled from the classes in and beside the job's "holder".
 * A job's "stem" is the X of XMapper, XReducer and XDriver.
 */
public final class JobFinder {
  private final TypeFacts facts;
  private final Relatives relatives;
  private final List<Finding> findings;
  private final List<JobCandidate> jobs = new ArrayList<>();

  /** Classes that a {@code @MapReduceJob} uses, and that therefore make no job of their own. */
  private final Set<TypeElement> claimed = new HashSet<>();

  private JobFinder(Set<TypeElement> bases, TypeFacts facts, List<Finding> findings) {

    this.facts = facts;
    this.findings = findings;
    this.relatives = new Relatives(facts, bases);
  }

  public static List<JobCandidate> find(
      List<TypeElement> types, Set<TypeElement> bases, TypeFacts facts, List<Finding> findings) {
    JobFinder finder = new JobFinder(bases, facts, findings);
    finder.forEach(
        types,
        type -> Use.on(type, Use.MAP_REDUCE_JOB).ifPresent(job -> finder.addExplicit(type, job)));
    finder.jobs.forEach(job -> job.allParts().forEach(part -> finder.claimed.add(part.type())));
    finder.forEach(types, finder::addConventional);
    InheritanceCheck inheritance =
        new InheritanceCheck(List.copyOf(finder.jobs), finder.relatives, facts);
    for (JobCandidate job : List.copyOf(finder.jobs)) {
      Optional<Finding> fault =
          job.byInput().stream().flatMap(input -> inheritance.check(input).stream()).findFirst();
      if (fault.isPresent()) {
        findings.add(fault.get());
        finder.jobs.remove(job);
      }
    }
    UnusedChecks unused = new UnusedChecks(finder.jobs, bases, facts, findings);
    // A class whose pairing failed would only be reported twice.
    if (findings.isEmpty()) {
      finder.forEach(types, unused::check);
    }
    return unused.checkJobsWithoutReducer();
  }

  private void forEach(List<TypeElement> types, Consumer<TypeElement> step) {
    for (TypeElement type : types) {
      try {
        step.accept(type);
      } catch (Unresolved e) {
        if (Stream.concat(Stream.of(type), type.getEnclosedElements().stream())
            .anyMatch(element -> Use.all(element).findAny().isPresent())) {
          findings.add(e.at(type));
        }
      }
    }
  }

  private void addExplicit(TypeElement annotated, Use job) {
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
        && (parts.put(Role.MAPPER, mappers.get(0)) != null
            || facts.plays(annotated, Role.MAPPER))) {
      findings.add(Problem.CONFLICT.at(job.place("mappers"), "mappers", "mapper, or on a mapper"));
    }
    if (mappers.stream().map(Part::type).distinct().count() < mappers.size()) {
      findings.add(Problem.SAME_MAPPER.at(job.place("mappers")));
    }
    if (WorkflowCandidate.isWorkflow(annotated)) {
      findings.add(Problem.CONFLICT.at(job.place(), "@MapReduceJob", "@Workflow"));
    }
    if (findings.size() > before) {
      return;
    }
    String stem = annotated.getSimpleName().toString();
    TypeElement holder = annotated;
    for (Role role : List.of(Role.MAPPER, Role.REDUCER)) {
      if (facts.plays(annotated, role)) {
        Part named = parts.putIfAbsent(role, new Part(annotated, Place.of(annotated)));
        if (named != null && !named.type().equals(annotated)) {
          String stated = role.attribute + " = " + named + ".class";
          String other = "@MapReduceJob on another " + role.attribute;
          findings.add(Problem.CONFLICT.at(job.place(role.attribute), stated, other));
          return;
        }
        stem = Names.withoutSuffix(stem, Names.capitalized(role.attribute));
        // Adding the annotation to the one nested job of a class does not rename that job.
        if (annotated.getEnclosingElement() instanceof TypeElement outer
            && holdsOnlyThisJob(outer, parts)) {
          holder = outer;
        }
      }
    }
    stem = holder.equals(annotated) ? stem : relatives.stemOf(holder);
    add(annotated, holder, stem, Optional.of(job), parts, mappers);
  }

  private boolean holdsOnlyThisJob(TypeElement outer, Map<Role, Part> parts) {
    List<TypeElement> mappers = relatives.nested(outer, Role.MAPPER);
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
    List<TypeElement> mappers = new ArrayList<>(relatives.nested(type, Role.MAPPER));
    if ((type.getNestingKind() == NestingKind.TOP_LEVEL
            || WorkflowCandidate.isWorkflow(type.getEnclosingElement()))
        && relatives.isUsable(type, Role.MAPPER)) {
      mappers.add(type);
    }
    mappers.removeAll(claimed);
    if (mappers.isEmpty() || Use.on(type, Use.MAP_REDUCE_JOB).isPresent()) {
      return;
    }
    String stem = relatives.stemOf(type);
    boolean annotated =
        Stream.of(
                mappers.stream(),
                Stream.of(type),
                relatives.nested(type, Role.REDUCER).stream(),
                relatives.sibling(type, stem, Role.REDUCER).stream(),
                relatives.sibling(type, stem, Role.COMBINER).stream())
            .flatMap(classes -> classes)
            .anyMatch(member -> !claimed.contains(member) && isAnnotated(member, facts));
    if (annotated && pick(type, Role.MAPPER, mappers, parts)) {
      add(type, type, stem, Optional.empty(), parts, List.of());
    }
  }

  /** Adds a job, with its open roles filled from the holder and the classes in and beside it. */
  private void add(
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
        return;
      }
    }
    if (!parts.containsKey(Role.MAPPER)) {
      findings.add(
          Problem.NO_MAPPER.at(job.orElseThrow().place(), TypeFacts.shortName(origin), stem));
      return;
    }
    Optional<TypeElement> owner =
        Optional.of(holder)
            .filter(type -> parts.values().stream().noneMatch(part -> part.type().equals(type)));
    ClassName driver = ClassName.get(facts.packageOf(origin), stem + "Driver");
    jobs.add(new JobCandidate(origin, driver, stem, job, owner, parts, namedMappers));
  }

  private List<TypeElement> choices(
      TypeElement holder, String stem, Role role, Map<Role, Part> parts) {
    Set<TypeElement> choices = new LinkedHashSet<>(relatives.nested(holder, role));
    if (role != Role.MAPPER) {
      choices.removeIf(
          type ->
              type.getSimpleName().toString().matches(".*Combiner?") != (role == Role.COMBINER));
    }
    if (role != Role.COMBINER && relatives.isUsable(holder, role)) {
      choices.add(holder);
    }
    relatives.sibling(holder, stem, role).ifPresent(choices::add);
    // A named combiner is the reducer only if there is no other.
    Part combiner = parts.get(Role.COMBINER);
    if (role == Role.REDUCER && combiner != null && choices.size() > 1) {
      choices.remove(combiner.type());
    }
    return List.copyOf(choices);
  }

  /**
   * Gives the role to the only choice, if there is one. Returns false after reporting a problem.
   */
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
    Place place = facts.place(choices.get(0), Place.of(holder));
    Optional<Part> part = part(choices.get(0).asType(), role, place, facts, findings);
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
        .flatMap(Use::allWithin)
        .anyMatch(use -> !use.name().equals(Use.MAP_REDUCE_JOB));
  }
}
