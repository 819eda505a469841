package dev.annoop.processor.check;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.TypeName;
import dev.annoop.processor.diagnostics.Place;
import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.model.AggregateModel;
import dev.annoop.processor.model.RowModel;
import dev.annoop.processor.types.Names;
import dev.annoop.processor.types.Part;
import dev.annoop.processor.types.PlainTypes;
import dev.annoop.processor.types.Use;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import javax.lang.model.element.TypeElement;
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

  /**
   * Takes the models of the job's rows. Empty if something is wrong, which has then been reported.
   */
  static Optional<AggregateModel> read(
      JobContext context, Use use, TypeFlow flow, List<RowModel> rows) {
    Part mapper = context.job.mapper();
    Optional<RowModel> source =
        RowChecks.rowIn(context, use, flow.mapOutput(), mapper, "emits")
            .flatMap(row -> RowModel.find(row, rows));
    Optional<TypeElement> result = PlainTypes.row(flow.output().value(), context.facts);
    if (result.isEmpty() && context.findings.isEmpty()) {
      context.report(
          Problem.RESULT_TYPE,
          use.place(),
          flow.output().value(),
          "the result of @Aggregate",
          "Mark it with @Row");
    }
    return result
        .flatMap(row -> RowModel.find(row, rows))
        .flatMap(
            to -> source.map(from -> new AggregateReader(context, from, to, use.place()).model()));
  }

  private AggregateModel model() {
    List<VariableElement> fields = PlainTypes.fields(result.type(), context.facts);
    boolean grouped = fields.stream().anyMatch(field -> aggregatesOn(field).isEmpty());
    return new AggregateModel(
        ClassName.get(source.generated().packageName(), context.job.stem() + "AnnoopAggregator"),
        source,
        result,
        IntStream.range(0, fields.size())
            .mapToObj(i -> term(fields.get(i), result.fields().get(i), grouped))
            .toList());
  }

  private static List<Use> aggregatesOn(VariableElement field) {
    return Use.AGGREGATES.stream().flatMap(name -> Use.on(field, name).stream()).toList();
  }

  private AggregateModel.Term term(VariableElement element, RowModel.Field field, boolean grouped) {
    Place place = context.facts.place(element, user);
    List<Use> uses = aggregatesOn(element);
    if (uses.size() > 1) {
      context.report(Problem.CONFLICT, place, "@" + uses.get(0).name(), "@" + uses.get(1).name());
    }
    String function = uses.isEmpty() ? "Group" : uses.get(0).name();
    String name =
        uses.stream()
            .flatMap(use -> use.string("value").stream())
            .filter(text -> !text.isEmpty())
            .findFirst()
            .orElse(function.equals("Count") ? "" : field.field());
    Optional<RowModel.Field> from =
        source.fields().stream().filter(each -> each.field().equals(name)).findFirst();
    if (from.isEmpty() && !name.isEmpty()) {
      context.report(
          Problem.AGGREGATE_FIELD,
          place,
          field.field(),
          name,
          source.type().asType(),
          uses.isEmpty() ? "Give it an aggregate such as @Sum, or the name of" : "Name",
          source.fields().stream().map(RowModel.Field::field).collect(joining(", ")));
    } else if (function.startsWith("Count")) {
      checkResult(field, List.of(LONG), "a count", place);
    } else {
      check(function, from.orElseThrow(), field, grouped, place);
    }
    return new AggregateModel.Term(
        field.field(), Names.kebab(function).replace('-', '_').toUpperCase(Locale.ROOT), from);
  }

  private void check(
      String function, RowModel.Field from, RowModel.Field field, boolean grouped, Place place) {
    TypeName type = from.type().box();
    boolean mean = function.equals("Mean");
    boolean adds = mean || function.equals("Sum");
    TypeMirror declared =
        requireNonNull(PlainTypes.fieldTypes(source.type(), context.facts).get(from.field()));
    if (adds
        ? !WHOLE.contains(type) && !FLOATING.contains(type) && !type.equals(DECIMAL)
        : !function.equals("Group") && !PlainTypes.isScalar(declared, context.facts)) {
      context.report(
          Problem.AGGREGATE_TYPE,
          place,
          function,
          from.field(),
          declared,
          adds ? "a number, or parse it in the mapper" : "a field that is no list, map or row");
      return;
    }
    String what =
        function.equals("Group")
            ? "the field " + from.field()
            : "the " + function.toLowerCase(Locale.ROOT) + " of " + from.field();
    List<TypeName> fitting =
        !adds
            ? List.of(type)
            : FLOATING.contains(type)
                ? List.of(DOUBLE)
                : mean
                    ? List.of(DOUBLE, DECIMAL)
                    : type.equals(DECIMAL) ? List.of(DECIMAL) : List.of(LONG, DECIMAL);
    if (!checkResult(field, fitting, what, place)) {
      return;
    }
    int scale = field.attribute("scale", Integer.class).orElse(-1);
    if (field.type().isPrimitive() && (!from.type().isPrimitive() || !grouped)) {
      context.report(
          Problem.RESULT_TYPE,
          place,
          field.field(),
          what + ", which is null " + (grouped ? "where that is" : "for no input"),
          "Make it " + simple(field.type().box()));
    } else if (mean
        ? field.type().equals(DECIMAL) && scale < 0
        : scale >= 0 && scale < from.attribute("scale", Integer.class).orElse(0)) {
      context.report(
          Problem.RESULT_TYPE,
          place,
          field.field(),
          "all the digits of " + what,
          mean
              ? "Add @Column(scale = 2), or as many as it is to be rounded to"
              : "Give it the same scale");
    }
  }

  private boolean checkResult(
      RowModel.Field field, List<TypeName> fitting, String what, Place place) {
    boolean fits = fitting.contains(field.type().box());
    if (!fits) {
      context.report(
          Problem.RESULT_TYPE,
          place,
          field.field(),
          what,
          fitting.stream()
              .map(
                  type ->
                      simple(
                          type.isBoxedPrimitive() && field.type().isPrimitive()
                              ? type.unbox()
                              : type))
              .collect(joining(" or ", "Make it ", "")));
    }
    return fits;
  }

  private static String simple(TypeName type) {
    return type.toString().replaceAll("(\\w+\\.)+", "");
  }
}
