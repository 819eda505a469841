package dev.annoop.processor.check;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.TypeName;
import dev.annoop.internal.Glob;
import dev.annoop.internal.JobRules;
import dev.annoop.internal.OutputRules;
import dev.annoop.internal.RowRules;
import dev.annoop.internal.SizeSyntax;
import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.find.JobFinder;
import dev.annoop.processor.model.InputModel;
import dev.annoop.processor.model.OutputModel;
import dev.annoop.processor.model.RowModel;
import dev.annoop.processor.model.RowsModel;
import dev.annoop.processor.model.ShuffleModel;
import dev.annoop.processor.model.Types;
import dev.annoop.processor.types.Names;
import dev.annoop.processor.types.Part;
import dev.annoop.processor.types.PlainTypes;
import dev.annoop.processor.types.Role;
import dev.annoop.processor.types.TypeFacts;
import dev.annoop.processor.types.Use;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeMirror;

/** Turns a job's classes and annotation values into its model, and checks each value on the way. */
record ModelReader(JobContext context, TypeFlow flow) {

  Optional<String> description() {
    return context.job.job().flatMap(job -> text(job, "description"));
  }

  InputModel input() {
    return new InputModel(
        context.job.inputName(),
        type(Role.MAPPER).orElseThrow(),
        generic(flow.takes()),
        types(flow.mapOutput()),
        context.has(Use.STEP),
        type(Role.INPUT_FORMAT),
        context.annotation(Use.INPUT_FILES).map(this::listing),
        context
            .annotation(Use.WHOLE_FILE)
            .map(
                use ->
                    new InputModel.WholeFile(
                        types(flow.input()),
                        size(
                            use,
                            "maxFileSize",
                            use.string("maxFileSize"),
                            JobRules.LARGEST_WHOLE_FILE),
                        use.flag("unpack"),
                        use.flag("decompress"),
                        use.flag("relativePaths"))),
        context
            .annotation(Use.COMBINE_SMALL_FILES)
            .map(
                use ->
                    new InputModel.Combining(
                        size(use, "maxSplitSize", text(use, "maxSplitSize"), "8388607t"),
                        use.flag("mapperPerFile"))),
        rows(Use.INPUT_ROWS, flow.input()),
        Optional.of(flow.input())
            .filter(pair -> !context.has(Use.STEP))
            .filter(
                pair ->
                    PlainTypes.isScalar(pair.key(), context.facts)
                        || PlainTypes.isScalar(pair.value(), context.facts))
            .filter(
                pair ->
                    type(Role.INPUT_FORMAT)
                        .map(format -> format.canonicalName().startsWith("org.apache.hadoop."))
                        .orElse(true))
            .map(this::types));
  }

  private Optional<RowsModel> rows(String annotation, Pair records) {
    return context
        .annotation(annotation)
        .map(
            use ->
                new RowsModel(
                    RowChecks.format(use),
                    records.erased(1, context.facts),
                    use.string("delimiter").orElse(""),
                    use.flag("header")
                        .orElse(RowRules.hasHeaderByDefault(FormatChecks.dialect(use).dialect())),
                    FormatChecks.dialect(use)));
  }

  ShuffleModel shuffle(List<RowModel> rows) {
    return new ShuffleModel(
        type(Role.COMBINER),
        type(Role.REDUCER),
        type(Role.PARTITIONER),
        type(Role.SORT_COMPARATOR),
        type(Role.GROUPING_COMPARATOR),
        context.job.job().flatMap(job -> count(job, "reducers", 0, JobRules.MOST_REDUCERS)),
        context
            .annotation(Use.TOTAL_ORDER)
            .map(
                use ->
                    new ShuffleModel.TotalOrder(
                        count(use, "samples", 1, JobRules.MOST_SAMPLES),
                        use.flag("descending").orElse(false),
                        use.strings("by"),
                        count(use, "limit", 1, Integer.MAX_VALUE))),
        context.annotation(Use.SORT_VALUES).map(use -> use.strings("value")),
        context
            .annotation(Use.AGGREGATE)
            .flatMap(use -> AggregateReader.read(context, use, flow, rows)));
  }

  OutputModel output() {
    return new OutputModel(
        types(flow.output()),
        generic(flow.output()),
        context.annotation(Use.PARTITION_BY).map(use -> use.strings("value")).orElse(List.of()),
        type(Role.OUTPUT_FORMAT),
        context
            .annotation(Use.OUTPUT_DELIMITER)
            .map(
                use ->
                    new OutputModel.Delimited(
                        mark(use, "value", "delimiter").orElse(""),
                        mark(use, "lineEnd", "lineEnd"),
                        use.flag("quote"),
                        use.strings("header"))),
        rows(Use.OUTPUT_ROWS, flow.output()),
        Stream.of(Use.OUTPUT_DELIMITER, Use.OUTPUT_ROWS)
            .flatMap(name -> context.annotation(name).stream())
            .anyMatch(use -> use.flag("spreadsheet").orElse(false)));
  }

  private InputModel.Listing listing(Use use) {
    Optional<Part> filter =
        use.type("filter")
            .flatMap(
                type ->
                    JobFinder.part(
                        type, Role.FILTER, use.place("filter"), context.facts, context.findings));
    filter.ifPresent(part -> ClassChecks.checkUsable(context, part));
    return new InputModel.Listing(
        globs(use, "include"),
        globs(use, "exclude"),
        regex(use),
        filter.map(part -> ClassName.get(part.type())),
        use.flag("recursive"),
        charset(context, use));
  }

  private List<String> globs(Use use, String attribute) {
    for (String glob : use.strings(attribute)) {
      try {
        Glob.filter(glob);
      } catch (Glob.Malformed e) {
        context.report(Problem.BAD_GLOB, use.place(attribute), String.valueOf(e.getMessage()));
      }
    }
    return use.strings(attribute);
  }

  private Optional<String> regex(Use use) {
    Optional<String> regex = text(use, "regex");
    try {
      return regex.map(Pattern::compile).map(Pattern::pattern);
    } catch (PatternSyntaxException e) {
      context.report(Problem.BAD_REGEX, use.place("regex"), e.getPattern(), e.getDescription());
      return regex;
    }
  }

  static Optional<String> charset(Scope scope, Use use) {
    Optional<String> charset = use.string("charset");
    try {
      charset.filter(name -> !name.equalsIgnoreCase("raw")).ifPresent(Charset::forName);
    } catch (IllegalArgumentException e) {
      scope.report(Problem.BAD_CHARSET, use.place("charset"), charset.orElseThrow());
    }
    return charset;
  }

  private Optional<String> mark(Use use, String attribute, String what) {
    Optional<String> mark = use.string(attribute);
    mark.flatMap(text -> OutputRules.delimiterFault(text, use.flag("quote").orElse(true)))
        .ifPresent(
            fault ->
                context.report(Problem.BAD_DELIMITER, use.place(attribute), what + " " + fault));
    return mark;
  }

  private Optional<String> size(Use use, String attribute, Optional<String> size, String most) {
    boolean valid;
    try {
      valid = SizeSyntax.parse(size.orElse(most)) <= SizeSyntax.parse(most);
    } catch (IllegalArgumentException e) {
      valid = false;
    }
    if (!valid) {
      context.report(Problem.BAD_SIZE, use.place(attribute), size.orElseThrow(), most);
    }
    return size;
  }

  private Optional<Integer> count(Use use, String attribute, int least, int most) {
    Optional<Integer> count = use.count(attribute);
    count
        .filter(number -> number < least || number > most)
        .ifPresent(
            number ->
                context.report(
                    Problem.BAD_COUNT,
                    use.place(attribute),
                    attribute,
                    number,
                    String.format(Locale.ROOT, "%d to %,d", least, most)));
    return count;
  }

  private Optional<ClassName> type(Role role) {
    return context.job.part(role).map(part -> ClassName.get(part.type()));
  }

  private Types types(Pair pair) {
    return new Types(pair.erased(0, context.facts), pair.erased(1, context.facts));
  }

  private Types generic(Pair pair) {
    return new Types(generic(pair.key()), generic(pair.value()));
  }

  /** The type as code that has no raw types can name it. */
  private TypeName generic(TypeMirror type) {
    TypeFacts facts = context.facts;
    Optional<TypeElement> element = facts.element(type);
    if (element.isEmpty()) {
      return TypeName.get(facts.types.erasure(type));
    }
    if (!facts.isVisibleFrom(context.packageName(), element.get())) {
      return ClassName.OBJECT;
    }
    return Names.withWildcards(element.get());
  }

  private static Optional<String> text(Use use, String attribute) {
    return use.string(attribute).filter(text -> !text.isEmpty());
  }
}
