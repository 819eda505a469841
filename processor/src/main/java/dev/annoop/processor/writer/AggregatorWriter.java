package dev.annoop.processor.writer;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import com.palantir.javapoet.TypeVariableName;
import dev.annoop.processor.model.AggregateModel;
import dev.annoop.processor.model.RowModel;
import dev.annoop.processor.types.TypeFacts;
import java.util.ArrayList;
import java.util.List;

/** Lays out the class that hands a row's fields to its group's accumulators. */
final class AggregatorWriter {
  private static final ClassName AGGREGATOR = RowWriter.ROW_CODEC.peerClass("Aggregator");

  /** The base's nested types, which hide a user's classes of the same names. */
  private static final List<String> INHERITED_TYPES = List.of("Function", "Term");

  private AggregatorWriter() {}

  static TypeSpec aggregator(AggregateModel model) {
    ClassName row = ClassName.get(model.source().type());
    // JavaPoet never qualifies a class of the same package, but prints a variable's name as given.
    TypeName parameter =
        INHERITED_TYPES.contains(row.topLevelClassName().simpleName())
            ? TypeVariableName.get(row.canonicalName())
            : row;
    MethodSpec.Builder group = RowWriter.writing("group", parameter);
    MethodSpec.Builder add = RowWriter.writing("add", parameter);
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
              "term(Function.$L, $L)",
              term.function(),
              Literals.literal(term.source().map(RowModel.Field::field).orElse(""))));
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
