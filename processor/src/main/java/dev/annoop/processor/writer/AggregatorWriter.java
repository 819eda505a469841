package dev.annoop.processor.writer;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeSpec;
import dev.annoop.processor.model.AggregateModel;
import dev.annoop.processor.model.RowModel;
import dev.annoop.processor.types.TypeFacts;
import java.util.ArrayList;
import java.util.List;

/** Lays out the class that hands a row's fields to its group's accumulators. */
final class AggregatorWriter {
  private static final ClassName AGGREGATOR = RowWriter.ROW_CODEC.peerClass("Aggregator");

  private static final ClassName FUNCTION = AGGREGATOR.peerClass("Term").nestedClass("Function");

  private AggregatorWriter() {}

  static TypeSpec aggregator(AggregateModel model) {
    ClassName row = ClassName.get(model.source().type());
    MethodSpec.Builder group = RowWriter.writing("group", row);
    MethodSpec.Builder add = RowWriter.writing("add", row);
    List<CodeBlock> terms = new ArrayList<>();
    int grouped = 0;
    for (AggregateModel.Term term : model.terms()) {
      int index = term.isGroup() ? grouped++ : terms.size();
      (term.isGroup() ? group : add)
          .addCode(
              "$L; // $L\n",
              term.source()
                  .map(field -> RowWriter.put(field, index))
                  .orElse(CodeBlock.of("out[$L].writeLong(1)", index)),
              term.name());
      terms.add(
          CodeBlock.of(
              "term($T.$L, $L)",
              FUNCTION,
              term.function(),
              Literals.literal(term.source().map(RowModel.Field::javaName).orElse(""))));
    }
    return RowWriter.frame(model.generated(), AGGREGATOR, row, terms)
        .addJavadoc(
            "Aggregates {@code $L} into {@code $L}.\n",
            TypeFacts.shortName(model.source().type()),
            TypeFacts.shortName(model.result().type()))
        .addMethod(group.build())
        .addMethod(add.build())
        .build();
  }
}
