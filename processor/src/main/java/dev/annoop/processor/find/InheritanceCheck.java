package dev.annoop.processor.find;

import dev.annoop.processor.diagnostics.Finding;
import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.types.Part;
import dev.annoop.processor.types.Role;
import dev.annoop.processor.types.TypeFacts;
import dev.annoop.processor.types.Unresolved;
import dev.annoop.processor.types.Use;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javax.lang.model.element.TypeElement;

/** A subclass inherits a mapper's annotations, but not the classes that run with that mapper. */
record InheritanceCheck(List<JobCandidate> jobs, Relatives relatives, TypeFacts facts) {
  /** Finds a role that a base mapper's job fills, and that this job drops without saying so. */
  Optional<Finding> check(JobCandidate job) {
    try {
      List<TypeElement> lineage = facts.lineage(job.mapper().type());
      for (TypeElement base : lineage.subList(1, lineage.size())) {
        for (Role role : rolesBeside(base)) {
          boolean stated =
              role == Role.REDUCER ? job.reducers().isPresent() : job.annotation().isPresent();
          if (job.part(role).isEmpty() && !stated) {
            String otherwise = role == Role.REDUCER ? ", or say reducers = 0" : "";
            String name = TypeFacts.shortName(base);
            return Optional.of(
                Problem.INHERITED_JOB.at(
                    job.place(), job.mapper(), name, role.attribute, otherwise));
          }
        }
      }
    } catch (Unresolved e) {
      // The job's own analysis reports it.
    }
    return Optional.empty();
  }

  /** The roles that are filled where this class is the mapper, in this module or another. */
  private Set<Role> rolesBeside(TypeElement mapper) {
    Set<Role> roles = EnumSet.noneOf(Role.class);
    if (TypeFacts.name(mapper).startsWith(TypeFacts.hadoop("mapre"))
        || !facts.plays(mapper, Role.MAPPER)) {
      return roles;
    }
    Optional<Use> own = Use.on(mapper, Use.MAP_REDUCE_JOB);
    for (Role role : Role.values()) {
      own.flatMap(use -> use.type(role.attribute)).ifPresent(type -> roles.add(role));
    }
    List<TypeElement> reducers = new ArrayList<>(relatives.nested(mapper, Role.REDUCER));
    relatives.sibling(mapper, relatives.stemOf(mapper), Role.REDUCER).ifPresent(reducers::add);
    if (mapper.getEnclosingElement() instanceof TypeElement outer
        && relatives.nested(outer, Role.MAPPER).equals(List.of(mapper))) {
      reducers.addAll(relatives.nested(outer, Role.REDUCER));
    }
    jobs.stream()
        .filter(job -> job.mapper().type().equals(mapper))
        .forEach(job -> job.part(Role.REDUCER).map(Part::type).ifPresent(reducers::add));
    if (reducers.stream().anyMatch(reducer -> relatives.isUsable(reducer, Role.REDUCER))
        && !own.flatMap(use -> use.count("reducers")).equals(Optional.of(0))) {
      roles.add(Role.REDUCER);
    }
    // Without its combiner, a job computes the same.
    roles.remove(Role.COMBINER);
    return roles;
  }
}
