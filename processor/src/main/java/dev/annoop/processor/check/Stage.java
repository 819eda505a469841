package dev.annoop.processor.check;

import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.types.Part;
import dev.annoop.processor.types.Role;
import dev.annoop.processor.types.TypeFacts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/**
 * A class that takes keys and values, and perhaps emits them, with what is known of its type
 * variables.
 */
final class Stage {
  final Part part;
  private final JobContext context;
  private final TypeFacts facts;
  private final Role role;
  private final List<? extends TypeMirror> declared;
  private final boolean identity;
  private final Map<String, TypeMirror> bound = new HashMap<>();
  private final Map<Integer, TypeMirror> taken = new HashMap<>();

  private Stage(JobContext context, Part part, Role role, List<? extends TypeMirror> declared) {
    this.context = context;
    this.facts = context.facts;
    this.part = part;
    this.role = role;
    this.declared = declared;
    this.identity = declared.size() == 4 && ClassChecks.checkOverrides(context, part, role);
  }

  /**
   * Empty if the job has no such class, or it is raw. That is an error if the driver needs its
   * types.
   */
  static Optional<Stage> of(JobContext context, Role role) {
    return context
        .job
        .part(role)
        .flatMap(
            part -> {
              List<? extends TypeMirror> declared = context.facts.arguments(part.type(), role);
              if (!declared.isEmpty()) {
                return Optional.of(new Stage(context, part, role, declared));
              }
              if (role == Role.MAPPER || role == Role.REDUCER) {
                context.report(
                    Problem.UNBOUND_TYPE,
                    part.place(),
                    part,
                    "it has a raw " + role.requirement + " among its supertypes");
              } else if (role == Role.COMBINER) {
                ClassChecks.checkOverrides(context, part, role);
              }
              return Optional.empty();
            });
  }

  /**
   * Whether values declared as one type may be of the other. A vague type is given the benefit of
   * the doubt.
   */
  static boolean fits(TypeMirror given, TypeMirror wanted, TypeFacts facts) {
    return facts.isAssignable(given, wanted)
        || (facts.isVague(given) && (facts.isAssignable(wanted, given) || facts.isVague(wanted)));
  }

  Pair declaredInput() {
    return new Pair(declared.get(0), declared.get(1));
  }

  /** Whether what it emits follows from what it is given. */
  boolean hasOpenInput() {
    return declared.subList(0, 2).stream()
        .anyMatch(
            type ->
                type.getKind() == TypeKind.TYPEVAR
                    && declared.subList(2, 4).stream()
                        .anyMatch(emitted -> facts.types.isSameType(type, emitted)));
  }

  boolean accepts(Pair given) {
    return fits(given.key(), declared.get(0), facts) && fits(given.value(), declared.get(1), facts);
  }

  /** Feeds the stage, and returns whether the types fit. */
  boolean take(Object source, Pair given) {
    boolean fit = true;
    for (int side = 0; side < 2; side++) {
      TypeMirror type = given.side(side);
      TypeMirror wanted = resolve(declared.get(side));
      if (!fits(type, wanted, facts)) {
        context.report(
            Problem.TYPE_MISMATCH,
            part.place(),
            source,
            type,
            Pair.SIDES.get(side),
            part,
            facts.types.erasure(wanted));
        fit = false;
        bind(declared.get(side), facts.types.erasure(wanted));
      } else if (type.getKind() != TypeKind.TYPEVAR && facts.isAssignable(type, wanted)) {
        taken.put(side, type);
        bind(declared.get(side), type);
      }
    }
    return fit;
  }

  /** Settles the output types that the input has left open by what the next stage takes. */
  void bindOutputsTo(Stage next) {
    for (int side = 0; side < 2; side++) {
      if (identity && taken.containsKey(side)) {
        bind(declared.get(2 + side), input(side));
      }
      bind(declared.get(2 + side), next.declared.get(side));
    }
  }

  private void bind(TypeMirror variable, TypeMirror type) {
    if (variable.getKind() == TypeKind.TYPEVAR && type.getKind() != TypeKind.TYPEVAR) {
      bound.putIfAbsent(variable.toString(), type);
    }
  }

  private TypeMirror resolve(TypeMirror type) {
    return type.getKind() == TypeKind.TYPEVAR ? bound.getOrDefault(type.toString(), type) : type;
  }

  private TypeMirror input(int side) {
    return taken.getOrDefault(side, resolve(declared.get(side)));
  }

  /** Empty if a type is still open, which has then been reported. */
  Optional<Pair> emits() {
    for (int side = 0; side < 2; side++) {
      if (identity) {
        bind(declared.get(2 + side), input(side));
      }
      TypeMirror output = resolve(declared.get(2 + side));
      if (output.getKind() == TypeKind.TYPEVAR) {
        context.report(
            Problem.UNBOUND_TYPE, part.place(), part, "nothing binds its type variable " + output);
        return Optional.empty();
      }
      if (identity && !fits(input(side), output, facts)) {
        context.report(
            Problem.IDENTITY_MISMATCH,
            part.place(),
            part,
            role == Role.MAPPER ? "map" : "reduce",
            input(side),
            Pair.SIDES.get(side),
            output);
      }
    }
    return Optional.of(new Pair(resolve(declared.get(2)), resolve(declared.get(3))));
  }
}
