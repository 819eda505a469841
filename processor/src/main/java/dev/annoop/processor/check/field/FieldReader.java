package dev.annoop.processor.check.field;

import com.palantir.javapoet.ClassName;
import dev.annoop.processor.check.JobContext;
import dev.annoop.processor.check.Scope;
import dev.annoop.processor.diagnostics.Place;
import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.model.FieldModel;
import dev.annoop.processor.model.Member;
import dev.annoop.processor.model.SideOutputModel;
import dev.annoop.processor.types.Part;
import dev.annoop.processor.types.Role;
import dev.annoop.processor.types.TypeFacts;
import dev.annoop.processor.types.Use;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.Name;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;

/** Finds the annotated fields of a job's classes, and how the driver can reach each. */
public final class FieldReader {

  private final Scope scope;
  private final TypeFacts facts;

  private final OptionReader options;
  private final SideOutputReader outputs;
  private final List<FieldModel> fields = new ArrayList<>();
  private final List<SideOutputModel> sideOutputs = new ArrayList<>();

  /** The first class through which each field is filled. Its subclasses need no second setter. */
  private final Map<Element, TypeElement> filledThrough = new HashMap<>();

  private FieldReader(Scope scope, Predicate<String> hasAnnotation) {
    this.scope = scope;
    this.facts = scope.facts;
    this.options = new OptionReader(scope, hasAnnotation);
    this.outputs = new SideOutputReader(scope);
  }

  public static FieldReader ofJob(List<JobContext> inputs) {
    JobContext context = inputs.get(0);
    FieldReader reader =
        new FieldReader(context, name -> inputs.stream().anyMatch(input -> input.has(name)));
    if (!context.job.namedMappers().isEmpty()) {
      inputs.forEach(
          input -> reader.options.addInput(input.job.inputName(), input.job.mapper().place()));
    }
    context.job.mappers().forEach(part -> reader.readClass(part, Role.MAPPER.attribute));
    for (Role role : List.of(Role.REDUCER, Role.COMBINER)) {
      context.job.part(role).ifPresent(part -> reader.readClass(part, role.attribute));
    }
    context.job.part(Role.COMBINER).ifPresent(reader.outputs::checkCombiner);
    return reader;
  }

  public static FieldReader ofWorkflow(Scope scope, Part workflow) {
    FieldReader reader = new FieldReader(scope, name -> false);
    reader.readClass(workflow, "workflow");
    return reader;
  }

  /** The fields that options fill. Those that share an option all get its merged form. */
  public List<FieldModel> options() {
    return fields.stream().map(field -> field.with(options.merged(field.option()))).toList();
  }

  public List<SideOutputModel> sideOutputs() {
    return sideOutputs;
  }

  public Stream<Member> members() {
    return Stream.concat(
        fields.stream().map(FieldModel::member), sideOutputs.stream().map(SideOutputModel::member));
  }

  private void readClass(Part part, String role) {
    Set<Name> hiding = new HashSet<>();
    for (VariableElement field : facts.allFields(part.type()).toList()) {
      boolean hidden = !hiding.add(field.getSimpleName());
      TypeElement earlier = filledThrough.putIfAbsent(field, part.type());
      if (earlier == null || !facts.isAssignable(part.type().asType(), earlier.asType())) {
        read(new Member(field, !hidden && isDirect(field, part)), part, role);
      }
    }
  }

  /**
   * Whether the driver can name the field. It cannot in a generic class, whose literal is raw, or
   * if a package-private field would have to be inherited through another package.
   */
  private boolean isDirect(VariableElement field, Part part) {
    List<TypeElement> lineage = facts.lineage(part.type());
    return part.type().getTypeParameters().isEmpty()
        && (field.getModifiers().contains(Modifier.PUBLIC)
            || lineage.subList(0, lineage.indexOf(field.getEnclosingElement()) + 1).stream()
                .allMatch(type -> facts.packageOf(type).equals(scope.packageName())));
  }

  private void read(Member member, Part part, String role) {
    Element field = member.element();
    List<Use> uses =
        Use.ON_FIELDS.stream().flatMap(name -> scope.find(field, name, part).stream()).toList();
    if (uses.isEmpty()) {
      return;
    }
    Place place = facts.place(field, part.place());
    if (uses.size() > 1) {
      scope.report(Problem.CONFLICT, place, "@" + uses.get(0).name(), "@" + uses.get(1).name());
      return;
    }
    Optional<Modifier> barred =
        Stream.of(Modifier.PRIVATE, Modifier.STATIC, Modifier.FINAL)
            .filter(field.getModifiers()::contains)
            .findFirst();
    barred.ifPresent(
        modifier -> scope.report(Problem.FIELD_MODIFIER, place, member.name(), modifier));
    if (!facts.isVisibleFrom(facts.packageOf(field), TypeFacts.outer(field))) {
      scope.report(
          Problem.NOT_ACCESSIBLE, place, scope.packageName(), TypeFacts.outer(field).asType());
    }
    ClassName owner = ClassName.get(part.type());
    if (uses.get(0).name().equals(Use.SIDE_OUTPUT)) {
      outputs.read(owner, role, member, uses.get(0), place).ifPresent(sideOutputs::add);
    } else {
      options
          .read(field, uses.get(0), place)
          .ifPresent(option -> fields.add(new FieldModel(owner, role, member, option)));
    }
  }
}
