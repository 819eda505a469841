package dev.annoop.processor.writer;

import com.palantir.javapoet.CodeBlock;
import dev.annoop.internal.RowRules;
import dev.annoop.processor.model.InputModel;
import dev.annoop.processor.model.JobModel;
import dev.annoop.processor.model.OutputModel;
import dev.annoop.processor.model.RowsModel;
import dev.annoop.processor.model.ShuffleModel;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The calls on the runtime's {@code JobSpec} that say what a model says. */
final class SpecCalls {
  private final CodeBlock.Builder code = CodeBlock.builder();

  private SpecCalls() {}

  static CodeBlock of(JobModel job) {
    SpecCalls calls = new SpecCalls();
    ShuffleModel shuffle = job.shuffle();
    OutputModel output = job.output();
    calls.maybe("description", job.description());
    for (InputModel input : job.inputs()) {
      if (input.name().isEmpty()) {
        calls.mapper(input);
      } else {
        calls.add("input", input.name());
        calls.mapper(input);
        calls.input(input);
      }
    }
    calls.maybe("combiner", shuffle.combiner());
    shuffle
        .reducer()
        .ifPresent(
            reducer -> calls.add("reducer", reducer, output.types().key(), output.types().value()));
    shuffle
        .aggregate()
        .ifPresent(model -> calls.add("aggregate", output.types().value(), model.generated()));
    calls.maybe("partitioner", shuffle.partitioner());
    calls.maybe("sortComparator", shuffle.sortComparator());
    calls.maybe("groupingComparator", shuffle.groupingComparator());
    calls.maybe("outputFormat", output.format());
    calls.maybe("reducers", shuffle.reducers());
    job.inputs().stream().filter(input -> input.name().isEmpty()).forEach(calls::input);
    shuffle.totalOrder().ifPresent(calls::totalOrder);
    output.delimited().ifPresent(calls::delimited);
    shuffle.sortValues().ifPresent(fields -> calls.add("sortValues", fields.toArray()));
    output.rows().ifPresent(rows -> calls.rows("output", rows));
    calls.unlessEmpty("partitionBy", output.partitionBy());
    if (output.spreadsheet()) {
      calls.add("spreadsheet");
    }
    return calls.code.build();
  }

  private void rows(String side, RowsModel rows) {
    if (rows.delimiter().isEmpty()
        && rows.header() == RowRules.hasHeaderByDefault(rows.dialect().dialect())) {
      add(side + "Rows", rows.format(), rows.row());
    } else {
      add(side + "Rows", rows.format(), rows.row(), rows.delimiter(), rows.header());
    }
    maybe(side + "Dialect", rows.dialect().dialect());
    maybe(side + "Nulls", rows.dialect().nulls());
  }

  private void mapper(InputModel input) {
    add("mapper", input.mapper(), input.emits().key(), input.emits().value());
  }

  private void input(InputModel input) {
    if (input.step()) {
      add("step");
    }
    maybe("inputFormat", input.format());
    input.plainTypes().ifPresent(types -> add("takes", types.key(), types.value()));
    input.rows().ifPresent(rows -> rows("input", rows));
    input.listing().ifPresent(this::listing);
    input
        .wholeFile()
        .ifPresent(
            whole -> {
              add("wholeFile", whole.types().key(), whole.types().value());
              maybe("maxFileSize", whole.maxFileSize());
              maybe("unpack", whole.unpack());
              maybe("decompress", whole.decompress());
              maybe("relativePaths", whole.relativePaths());
            });
    input
        .combining()
        .ifPresent(
            combining -> {
              add("combineSmallFiles");
              maybe("maxSplitSize", combining.maxSplitSize());
              maybe("mapperPerFile", combining.mapperPerFile());
            });
  }

  private void listing(InputModel.Listing listing) {
    unlessEmpty("include", listing.include());
    unlessEmpty("exclude", listing.exclude());
    maybe("regex", listing.regex());
    maybe("filter", listing.filter());
    maybe("recursive", listing.recursive());
    maybe("charset", listing.charset());
  }

  private void totalOrder(ShuffleModel.TotalOrder order) {
    add("totalOrder", order.by().toArray());
    maybe("limit", order.limit());
    maybe("samples", order.samples());
    if (order.descending()) {
      add("descending");
    }
  }

  private void delimited(OutputModel.Delimited text) {
    add("delimiter", text.delimiter());
    maybe("lineEnd", text.lineEnd());
    maybe("quote", text.quote());
    unlessEmpty("header", text.header());
  }

  private void maybe(String method, Optional<?> argument) {
    argument.ifPresent(value -> add(method, value));
  }

  private void unlessEmpty(String method, List<String> arguments) {
    if (!arguments.isEmpty()) {
      add(method, arguments.toArray());
    }
  }

  private void add(String method, Object... arguments) {
    code.add(
        "\n.$L($L)",
        method,
        Arrays.stream(arguments).map(Literals::literal).collect(CodeBlock.joining(",$W")));
  }
}
