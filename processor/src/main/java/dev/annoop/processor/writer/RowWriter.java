package dev.annoop.processor.writer;

import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeSpec;
import dev.annoop.processor.model.RowModel;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;

/** Lays out the class through which the runtime takes a row apart and puts one together. */
final class RowWriter {
  static final ClassName ROW_TYPE = ClassName.get("dev.annoop.runtime.rows", "RowType");

  private RowWriter() {}

  static TypeSpec rowType(RowModel row) {
    ClassName type = ClassName.get(row.type());
    boolean record = row.type().getKind() == ElementKind.RECORD;
    MethodSpec.Builder get =
        MethodSpec.methodBuilder("get")
            .addAnnotation(Override.class)
            .addModifiers(Modifier.PUBLIC)
            .returns(Object.class)
            .addParameter(type, "row")
            .addParameter(int.class, "field");
    MethodSpec.Builder create =
        MethodSpec.methodBuilder("create")
            .addAnnotation(Override.class)
            .addModifiers(Modifier.PUBLIC)
            .returns(type)
            .addParameter(Object[].class, "values");
    List<CodeBlock> values = new ArrayList<>();
    for (RowModel.Field field : row.fields()) {
      get.beginControlFlow("if (field == $L)", values.size())
          .addStatement("return row.$L$L", field.field(), record ? "()" : "")
          .endControlFlow();
      values.add(CodeBlock.of("($T) values[$L]", field.type(), values.size()));
    }
    get.addStatement("throw new $T()", IndexOutOfBoundsException.class);
    if (record) {
      create.addStatement("return new $T($L)", type, CodeBlock.join(values, ",$W"));
    } else {
      create.addStatement("$1T row = new $1T()", type);
      for (int i = 0; i < values.size(); i++) {
        create.addStatement("row.$L = $L", row.fields().get(i).field(), values.get(i));
      }
      create.addStatement("return row");
    }
    return TypeSpec.classBuilder(row.generated())
        .addJavadoc("The fields of {@code $L}.\n", String.join(".", type.simpleNames()))
        .addAnnotation(
            AnnotationSpec.builder(SuppressWarnings.class)
                .addMember("value", "{$S, $S, $S}", "unchecked", "deprecation", "auxiliaryclass")
                .build())
        .addModifiers(Modifier.PUBLIC, Modifier.FINAL)
        .superclass(ParameterizedTypeName.get(ROW_TYPE, type))
        .addMethod(
            MethodSpec.constructorBuilder()
                .addModifiers(Modifier.PUBLIC)
                .addStatement(
                    "super(\n$L)",
                    row.fields().stream()
                        .map(RowWriter::describe)
                        .collect(CodeBlock.joining(",\n")))
                .build())
        .addMethod(get.build())
        .addMethod(create.build())
        .build();
  }

  private static CodeBlock describe(RowModel.Field field) {
    CodeBlock.Builder code =
        CodeBlock.builder()
            .add(
                "field($L, $L)",
                Literals.literal(field.field()),
                field.classes().stream().map(Literals::literal).collect(CodeBlock.joining(", ")));
    field.name().ifPresent(name -> code.add(".name($L)", Literals.literal(name)));
    field.pattern().ifPresent(pattern -> code.add(".pattern($L)", Literals.literal(pattern)));
    field.precision().ifPresent(digits -> code.add(".precision($L)", digits));
    field.scale().ifPresent(digits -> code.add(".scale($L)", digits));
    return code.add(field.optional() ? ".optional()" : "")
        .add(field.descending() ? ".descending()" : "")
        .add(field.decimalComma() ? ".decimalComma()" : "")
        .build();
  }
}
