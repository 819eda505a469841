package dev.annoop.processor.check.flow;

import dev.annoop.processor.check.JobContext;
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

  /** The input key and value types, followed by the output ones if the role has any. */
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
    this.identity = declared.size() == 4 && OverrideChecks.check(context, part, role);
  }

  /**
   * Returns nothing if the job has no such class, or it is raw. A raw mapper or reducer is an
   * error.
   */
  static Optional<Stage> of(JobContext context, Role role) {
    if (context.job.part(role).isEmpty()) {
      return Optional.empty();
    }
    Part part = context.job.part(role).orElseThrow();
    List<? extends TypeMirror> declared = context.facts.arguments(part.type(), role);
    if (!declared.isEmpty()) {
      return Optional.of(new Stage(context, part, role, declared));
    }
    if (role == Role.MAPPER || role == Role.REDUCER) {
      String reason = "it has a raw " + role.requirement + " among its supertypes";
      context.report(Problem.UNBOUND_TYPE, part.place(), part, reason);
    } else if (role == Role.COMBINER) {
      OverrideChecks.check(context, part, role);
    }
    return Optional.empty();
  }

  /**
   * Whether values declared as one type may be of the other. An abstract type is given the benefit
   * of the doubt.
   */
  static boolean fits(TypeMirror given, TypeMirror wanted, TypeFacts facts) {
    return facts.isAssignable(given, wanted)
        || (facts.isAbstractOrObject(given)
            && (facts.isAssignable(wanted, given) || facts.isAbstractOrObject(wanted)));
  }

  void report(Problem problem, Object... details) {
    context.report(problem, part.place(), details);
  }

  KeyValue declaredInput() {
    return new KeyValue(declared.get(0), declared.get(1));
  }

  /** Whether what it emits follows from what it is given. */
  boolean hasOpenInput() {
    return declaredInput()
        .both()
        .filter(type -> type.getKind() == TypeKind.TYPEVAR)
        .anyMatch(
            type ->
                facts.types.isSameType(type, declared.get(2))
                    || facts.types.isSameType(type, declared.get(3)));
  }

  boolean accepts(KeyValue given) {
    return fits(given.key(), declared.get(0), facts) && fits(given.value(), declared.get(1), facts);
  }

  /** Feeds the stage, and returns whether the types fit. */
  boolean take(Object source, KeyValue given) {
    boolean fit = true;
    for (int side = 0; side < 2; side++) {
      TypeMirror type = given.side(side);
      TypeMirror wanted = resolve(declared.get(side));
      if (!fits(type, wanted, facts)) {
        TypeMirror erased = facts.types.erasure(wanted);
        report(Problem.TYPE_MISMATCH, source, type, KeyValue.SIDES.get(side), part, erased);
        fit = false;
        bind(declared.get(side), erased);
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

  /** Returns the output types, or nothing after reporting that one is still open. */
  Optional<KeyValue> emits() {
    for (int side = 0; side < 2; side++) {
      if (identity) {
        bind(declared.get(2 + side), input(side));
      }
      TypeMirror output = resolve(declared.get(2 + side));
      if (output.getKind() == TypeKind.TYPEVAR) {
        report(Problem.UNBOUND_TYPE, part, "nothing binds its type variable " + output);
        return Optional.empty();
      }
      if (identity && !fits(input(side), output, facts)) {
        String method = role == Role.MAPPER ? "map" : "reduce";
        report(
            Problem.IDENTITY_MISMATCH, part, method, input(side), KeyValue.SIDES.get(side), output);
      }
    }
    return Optional.of(new KeyValue(resolve(declared.get(2)), resolve(declared.get(3))));
  }
}
