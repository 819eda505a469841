package dev.annoop.processor.check.job;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.TypeName;
import dev.annoop.processor.check.JobContext;
import dev.annoop.processor.check.flow.TypeFlow;
import dev.annoop.processor.diagnostics.Place;
import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.model.AggregateModel;
import dev.annoop.processor.model.RowModel;
import dev.annoop.processor.types.Names;
import dev.annoop.processor.types.PlainTypes;
import dev.annoop.processor.types.Use;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeMirror;

/**
 * Matches the fields of an aggregate's result to those of the mapper's row, and checks their types.
 */
record AggregateReader(JobContext context, RowModel source, RowModel result, Place user) {
  private static final TypeName DECIMAL = ClassName.get(BigDecimal.class);
  private static final TypeName LONG = TypeName.LONG.box();
  private static final TypeName DOUBLE = TypeName.DOUBLE.box();
  private static final Set<TypeName> WHOLE =
      Set.of(TypeName.BYTE.box(), TypeName.SHORT.box(), TypeName.INT.box(), LONG);
  private static final Set<TypeName> FLOATING = Set.of(TypeName.FLOAT.box(), DOUBLE);

  /** Returns nothing after reporting what is wrong. */
  static Optional<AggregateModel> read(JobContext context, Use use, TypeFlow flow) {
    Optional<RowModel> source =
        new RowChecks(context, flow)
            .requireRow(use, flow.mapOutput(), context.job.mapper(), "emits")
            .flatMap(row -> context.rowModel(row.asType()));
    TypeMirror type = flow.output().value();
    Optional<RowModel> result = context.rowModel(type);
    if (result.isEmpty() && context.findings.isEmpty()) {
      context.report(
          Problem.RESULT_TYPE, use.place(), type, "the result of @Aggregate", "Mark it with @Row");
    }
    return result.flatMap(
        to -> source.map(from -> new AggregateReader(context, from, to, use.place()).model()));
  }

  private AggregateModel model() {
    List<VariableElement> fields = PlainTypes.fields(result.type(), context.facts);
    boolean grouped = fields.stream().anyMatch(field -> Use.on(field, Use.AGGREGATES).isEmpty());
    return new AggregateModel(
        ClassName.get(source.generated().packageName(), context.job.stem() + "AnnoopAggregator"),
        source,
        result,
        IntStream.range(0, fields.size())
            .mapToObj(i -> term(fields.get(i), result.fields().get(i), grouped))
            .toList());
  }

  private AggregateModel.Term term(VariableElement element, RowModel.Field field, boolean grouped) {
    Place place = context.facts.place(element, user);
    List<Use> uses = Use.on(element, Use.AGGREGATES);
    if (uses.size() > 1) {
      context.report(Problem.CONFLICT, place, "@" + uses.get(0).name(), "@" + uses.get(1).name());
    }
    String function = uses.isEmpty() ? "Group" : uses.get(0).name();
    String name =
        uses.stream()
            .flatMap(use -> use.text("value").stream())
            .findFirst()
            .orElse(function.equals("Count") ? "" : field.javaName());
    Optional<RowModel.Field> from =
        source.fields().stream().filter(each -> each.javaName().equals(name)).findFirst();
    if (from.isEmpty() && !name.isEmpty()) {
      context.report(
          Problem.AGGREGATE_FIELD,
          place,
          field.javaName(),
          name,
          source.type().asType(),
          uses.isEmpty() ? "Give it an aggregate such as @Sum, or the name of" : "Name",
          source.fields().stream().map(RowModel.Field::javaName).collect(joining(", ")));
    } else if (function.matches("Count|CountDistinct")) {
      checkResult(field, List.of(LONG), "a count", place);
    } else {
      check(function, from.orElseThrow(), field, grouped, place);
    }
    return new AggregateModel.Term(
        field.javaName(), Names.kebab(function).replace('-', '_').toUpperCase(Locale.ROOT), from);
  }

  private void check(
      String function, RowModel.Field from, RowModel.Field field, boolean grouped, Place place) {
    TypeName type = from.type().box();
    boolean mean = function.equals("Mean");
    boolean adds = mean || function.equals("Sum");
    TypeMirror declared =
        requireNonNull(PlainTypes.fieldTypes(source.type(), context.facts).get(from.javaName()));
    boolean group = function.equals("Group");
    boolean number = WHOLE.contains(type) || FLOATING.contains(type) || type.equals(DECIMAL);
    if (adds ? !number : !group && !PlainTypes.isScalar(declared, context.facts)) {
      String wanted =
          adds ? "a number, or parse it in the mapper" : "a field that is no list, map or row";
      context.report(Problem.AGGREGATE_TYPE, place, function, from.javaName(), declared, wanted);
      return;
    }
    String what =
        "the "
            + (group ? "field" : function.toLowerCase(Locale.ROOT) + " of")
            + " "
            + from.javaName();
    if (!checkResult(field, adds ? sumTypes(type, mean) : List.of(type), what, place)) {
      return;
    }
    int scale = field.attribute("scale", Integer.class).orElse(-1);
    int sourceScale = from.attribute("scale", Integer.class).orElse(0);
    if (field.type().isPrimitive() && (!from.type().isPrimitive() || !grouped)) {
      String nullable = what + ", which is null " + (grouped ? "where that is" : "for no input");
      cannotHold(field, nullable, "Make it " + simple(field.type().box()), place);
    } else if (mean && field.type().equals(DECIMAL) && scale < 0) {
      String remedy = "Add @Column(scale = 2), or as many as it is to be rounded to";
      cannotHold(field, "all the digits of " + what, remedy, place);
    } else if (!mean && scale >= 0 && scale < sourceScale) {
      cannotHold(field, "all the digits of " + what, "Give it the same scale", place);
    }
  }

  /** The types that can hold the sum or the mean of a type of number. */
  private static List<TypeName> sumTypes(TypeName number, boolean mean) {
    if (FLOATING.contains(number)) {
      return List.of(DOUBLE);
    }
    if (mean) {
      return List.of(DOUBLE, DECIMAL);
    }
    return number.equals(DECIMAL) ? List.of(DECIMAL) : List.of(LONG, DECIMAL);
  }

  private boolean checkResult(
      RowModel.Field field, List<TypeName> fitting, String what, Place place) {
    if (fitting.contains(field.type().box())) {
      return true;
    }
    String remedy =
        fitting.stream()
            .map(
                type -> type.isBoxedPrimitive() && field.type().isPrimitive() ? type.unbox() : type)
            .map(AggregateReader::simple)
            .collect(joining(" or ", "Make it ", ""));
    cannotHold(field, what, remedy, place);
    return false;
  }

  private void cannotHold(RowModel.Field field, String what, String remedy, Place place) {
    context.report(Problem.RESULT_TYPE, place, field.javaName(), what, remedy);
  }

  private static String simple(TypeName type) {
    return type.toString().replaceAll("(\\w+\\.)+", "");
  }
}
