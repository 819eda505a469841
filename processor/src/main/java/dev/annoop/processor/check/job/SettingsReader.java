package dev.annoop.processor.check.job;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.TypeName;
import dev.annoop.internal.JobRules;
import dev.annoop.internal.RowRules;
import dev.annoop.processor.check.Attributes;
import dev.annoop.processor.check.ClassChecks;
import dev.annoop.processor.check.JobContext;
import dev.annoop.processor.check.Scope;
import dev.annoop.processor.check.flow.TypeFlow;
import dev.annoop.processor.diagnostics.Place;
import dev.annoop.processor.find.JobCandidate;
import dev.annoop.processor.find.JobFinder;
import dev.annoop.processor.model.AggregateModel;
import dev.annoop.processor.model.RecordTypes;
import dev.annoop.processor.model.Setting;
import dev.annoop.processor.types.Part;
import dev.annoop.processor.types.PlainTypes;
import dev.annoop.processor.types.Role;
import dev.annoop.processor.types.TypeFacts;
import dev.annoop.processor.types.Use;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Turns a job's classes and annotation values into the calls that its driver makes on the runtime's
 * {@code JobSpec}. An absent attribute makes no call, which leaves it to the runtime's default.
 */
final class SettingsReader {
  /** The calls that name the job's classes, which a driver makes first. */
  private final Calls wiring = new Calls();

  private final Calls options = new Calls();

  SettingsReader(JobCandidate job) {
    wiring.addIfPresent("description", job.annotation().flatMap(use -> use.text("description")));
  }

  List<Setting> all() {
    return Stream.concat(wiring.settings.stream(), options.settings.stream()).toList();
  }

  void readInput(JobContext context, TypeFlow flow) {
    JobCandidate job = context.job;
    // A named input's options must follow its name, and come before the next input's.
    Calls calls = job.inputName().isEmpty() ? options : wiring;
    if (!job.inputName().isEmpty()) {
      wiring.add("input", job.inputName());
    }
    RecordTypes emits = flow.mapOutput().erased(context.facts);
    wiring.add("mapper", ClassName.get(job.mapper().type()), emits.key(), emits.value());
    context.annotation(Use.STEP).ifPresent(use -> calls.add("step"));
    calls.addParts(job, Role.INPUT_FORMAT);
    RecordTypes input = flow.input().erased(context.facts);
    if (takesPlainTypes(context, flow)) {
      calls.add("takes", input.key(), input.value());
    }
    context.annotation(Use.INPUT_ROWS).ifPresent(use -> rows(calls, "input", use, input.value()));
    context.annotation(Use.INPUT_FILES).ifPresent(use -> listing(calls, context, use));
    for (Use use : context.annotations(Use.WHOLE_FILE)) {
      calls.add("wholeFile", input.key(), input.value());
      calls.addIfPresent(
          "maxFileSize",
          new Attributes(context, use).size("maxFileSize", JobRules.LARGEST_WHOLE_FILE));
      calls.addFlags(use, "unpack", "decompress", "relativePaths");
    }
    for (Use use : context.annotations(Use.COMBINE_SMALL_FILES)) {
      calls.add("combineSmallFiles");
      if (use.text("maxSplitSize").isPresent()) {
        calls.addIfPresent(
            "maxSplitSize", new Attributes(context, use).size("maxSplitSize", "8388607t"));
      }
      calls.addFlags(use, "mapperPerFile");
    }
  }

  /** Whether Annoop converts the input for the mapper. A format of the user's does that itself. */
  private static boolean takesPlainTypes(JobContext context, TypeFlow flow) {
    return !context.has(Use.STEP)
        && flow.input().both().anyMatch(type -> PlainTypes.isScalar(type, context.facts))
        && context.job.part(Role.INPUT_FORMAT).stream()
            .allMatch(format -> TypeFacts.name(format.type()).startsWith("org.apache.hadoop."));
  }

  private static void listing(Calls calls, Scope scope, Use use) {
    Place place = use.place("filter");
    Optional<Part> filter =
        use.type("filter")
            .flatMap(type -> JobFinder.part(type, Role.FILTER, place, scope.facts, scope.findings));
    filter.ifPresent(part -> ClassChecks.checkUsable(scope, part));
    Attributes attributes = new Attributes(scope, use);
    calls.addUnlessEmpty("include", attributes.globs("include"));
    calls.addUnlessEmpty("exclude", attributes.globs("exclude"));
    calls.addIfPresent("regex", attributes.regex());
    calls.addIfPresent("filter", filter.map(part -> ClassName.get(part.type())));
    calls.addFlags(use, "recursive");
    calls.addIfPresent("charset", attributes.charset());
  }

  private static void rows(Calls calls, String side, Use use, TypeName row) {
    String delimiter = use.string("delimiter").orElse("");
    boolean byDefault = RowRules.hasHeaderByDefault(use.dialect());
    boolean header = use.flag("header").orElse(byDefault);
    if (delimiter.isEmpty() && header == byDefault) {
      calls.add(side + "Rows", use.format(), row);
    } else {
      calls.add(side + "Rows", use.format(), row, delimiter, header);
    }
    calls.addIfPresent(side + "Dialect", use.dialect());
    calls.addIfPresent(side + "Nulls", use.nulls());
  }

  /** Reads the shuffle and the output, after all inputs. Returns the job's aggregate. */
  Optional<AggregateModel> readRest(JobContext context, TypeFlow flow) {
    JobCandidate job = context.job;
    Optional<Integer> reducers =
        job.annotation()
            .flatMap(
                use -> new Attributes(context, use).count("reducers", 0, JobRules.MOST_REDUCERS));
    context.annotation(Use.TOTAL_ORDER).ifPresent(use -> totalOrder(context, use));
    Optional<AggregateModel> aggregate =
        context.annotation(Use.AGGREGATE).flatMap(use -> AggregateReader.read(context, use, flow));
    RecordTypes output = flow.output().erased(context.facts);
    wiring.addParts(job, Role.COMBINER);
    job.part(Role.REDUCER)
        .ifPresent(
            part ->
                wiring.add("reducer", ClassName.get(part.type()), output.key(), output.value()));
    aggregate.ifPresent(model -> wiring.add("aggregate", output.value(), model.generated()));
    wiring.addParts(
        job, Role.PARTITIONER, Role.SORT_COMPARATOR, Role.GROUPING_COMPARATOR, Role.OUTPUT_FORMAT);
    wiring.addIfPresent("reducers", reducers);
    context.annotation(Use.OUTPUT_DELIMITER).ifPresent(use -> delimited(context, use));
    for (Use use : context.annotations(Use.SORT_VALUES)) {
      options.add("sortValues", use.strings("value").toArray());
    }
    for (Use use : context.annotations(Use.OUTPUT_ROWS)) {
      rows(options, "output", use, output.value());
    }
    for (Use use : context.annotations(Use.PARTITION_BY)) {
      options.addUnlessEmpty("partitionBy", use.strings("value"));
    }
    for (Use use : context.annotations(Use.MERGE_BY)) {
      options.addUnlessEmpty("mergeBy", use.strings("key"));
      options.addUnlessEmpty("latest", use.strings("latest"));
      use.string("deleteIf").ifPresent(field -> options.add("deleteIf", field));
    }
    if (context.annotations(Use.OUTPUT_DELIMITER, Use.OUTPUT_ROWS).stream()
        .anyMatch(use -> use.isTrue("spreadsheet"))) {
      options.add("spreadsheet");
    }
    return aggregate;
  }

  private void totalOrder(Scope scope, Use use) {
    Attributes attributes = new Attributes(scope, use);
    Optional<Integer> samples = attributes.count("samples", 1, JobRules.MOST_SAMPLES);
    options.add("totalOrder", use.strings("by").toArray());
    options.addIfPresent("limit", attributes.count("limit", 1, Integer.MAX_VALUE));
    options.addIfPresent("samples", samples);
    if (use.isTrue("descending")) {
      options.add("descending");
    }
  }

  private void delimited(Scope scope, Use use) {
    Attributes attributes = new Attributes(scope, use);
    options.add("delimiter", attributes.delimiter("value", "delimiter").orElse(""));
    options.addIfPresent("lineEnd", attributes.delimiter("lineEnd", "lineEnd"));
    options.addFlags(use, "quote");
    options.addUnlessEmpty("header", use.strings("header"));
  }

  private static final class Calls {
    final List<Setting> settings = new ArrayList<>();

    void add(String method, Object... arguments) {
      settings.add(new Setting(method, List.of(arguments)));
    }

    void addIfPresent(String method, Optional<?> argument) {
      argument.ifPresent(value -> add(method, value));
    }

    void addUnlessEmpty(String method, List<String> arguments) {
      if (!arguments.isEmpty()) {
        add(method, arguments.toArray());
      }
    }

    /** Each of these attributes has a method of the same name. */
    void addFlags(Use use, String... attributes) {
      Stream.of(attributes).forEach(name -> addIfPresent(name, use.flag(name)));
    }

    void addParts(JobCandidate job, Role... roles) {
      for (Role role : roles) {
        addIfPresent(role.attribute, job.part(role).map(part -> ClassName.get(part.type())));
      }
    }
  }
}
