package dev.annoop.processor.writer;

import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ArrayTypeName;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.annoop.processor.model.RowModel;
import dev.annoop.processor.types.Names;
import dev.annoop.processor.types.TypeFacts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.element.Modifier;

/** Lays out a row's codec, which reads and writes each field with a call that suits its type. */
final class RowWriter {
  private static final String ROWS = "dev.annoop.runtime.rows";
  static final ClassName ROW_CODEC = ClassName.get(ROWS, "RowCodec");

  private RowWriter() {}

  static TypeSpec codec(RowModel row) {
    ClassName type = ClassName.get(row.type());

    MethodSpec.Builder read =
        method("read")
            .returns(type)
            .addParameter(ArrayTypeName.of(ClassName.get(ROWS, "FieldReader")), "in")
            .addException(IOException.class);
    MethodSpec.Builder write = writing("write", type);
    MethodSpec.Builder get =
        method("get")
            .returns(Object.class)
            .addParameter(type, "row")
            .addParameter(int.class, "field");
    List<CodeBlock> values = new ArrayList<>();
    for (RowModel.Field field : row.fields()) {
      int index = values.size();

      TypeName carrier = carrier(field.type());

      CodeBlock cast =
          carrier.equals(field.type()) ? CodeBlock.of("") : CodeBlock.of("($T) ", field.type());
      values.add(CodeBlock.of("$Lin[$L].read$L()", cast, index, form(field)));
      write.addStatement(put(field, index));
      get.beginControlFlow("if (field == $L)", index)
          .addStatement("return row.$L", field.reading())
          .endControlFlow();
    }
    get.addStatement("throw new $T()", IndexOutOfBoundsException.class);
    List<Integer> order = row.constructorOrder();
    if (!order.isEmpty()) {
      // The readers must be asked in the order of the fields.
      boolean inOrder = order.equals(order.stream().sorted().toList());
      for (int i = 0; !inOrder && i < values.size(); i++) {
        read.addStatement(
            "$T value$L = $L",
            row.fields().get(i).type(),
            i,
            values.set(i, CodeBlock.of("value$L", i)));
      }
      read.addStatement(
          "return new $T(\n$L)",
          type,
          order.stream().map(values::get).collect(CodeBlock.joining(",\n")));
    } else {
      read.addStatement("$1T row = new $1T()", type);
      for (int i = 0; i < values.size(); i++) {
        read.addStatement("row." + row.fields().get(i).writing(), values.get(i));
      }
      read.addStatement("return row");
    }
    return frame(
            row.generated(),
            ROW_CODEC,
            type,
            row.fields().stream().map(RowWriter::describe).toList())
        .addJavadoc("Reads and writes the fields of {@code $L}.\n", TypeFacts.shortName(row.type()))
        .addMethod(read.build())
        .addMethod(write.build())
        .addMethod(get.build())
        .build();
  }

  /** A class that extends a base for this row, and gives the base's constructor these arguments. */
  static TypeSpec.Builder frame(
      ClassName name, ClassName base, ClassName row, List<CodeBlock> arguments) {
    return TypeSpec.classBuilder(name)
        .addAnnotation(
            AnnotationSpec.builder(SuppressWarnings.class)
                .addMember(
                    "value",
                    "{$S, $S, $S, $S}",
                    "unchecked",
                    "deprecation",
                    "auxiliaryclass",
                    "NullAway")
                .build())
        .addModifiers(Modifier.PUBLIC, Modifier.FINAL)
        .superclass(ParameterizedTypeName.get(base, row))
        .addMethod(
            MethodSpec.constructorBuilder()
                .addModifiers(Modifier.PUBLIC)
                .addStatement("super(\n$L)", CodeBlock.join(arguments, ",\n"))
                .build());
  }

  /** A method that gives a row's fields to writers. */
  static MethodSpec.Builder writing(String name, ClassName row) {
    return method(name)
        .addParameter(row, "row")
        .addParameter(ArrayTypeName.of(ClassName.get(ROWS, "FieldWriter")), "out")
        .addException(IOException.class);
  }

  /** The call that gives a field to one of those writers. */
  static CodeBlock put(RowModel.Field field, int writer) {
    return CodeBlock.of("out[$L].write$L(row.$L)", writer, form(field), field.reading());
  }

  /** What follows "read" or "write" in the name of the method for a field. */
  private static String form(RowModel.Field field) {
    TypeName carrier = carrier(field.type());
    return carrier.isPrimitive() ? Names.capitalized(carrier.toString()) : "";
  }

  private static MethodSpec.Builder method(String name) {
    return MethodSpec.methodBuilder(name)
        .addAnnotation(Override.class)
        .addModifiers(Modifier.PUBLIC);
  }

  /** The type in which a field passes to and from a format. */
  private static TypeName carrier(TypeName field) {
    if (List.of(TypeName.BYTE, TypeName.SHORT, TypeName.INT).contains(field)) {
      return TypeName.LONG;
    }
    return field.isPrimitive() && !field.equals(TypeName.CHAR) ? field : ClassName.OBJECT;
  }

  private static CodeBlock describe(RowModel.Field field) {
    CodeBlock.Builder code =
        CodeBlock.builder()
            .add(
                "field($L, $L)",
                Literals.literal(field.javaName()),
                field.classes().stream().map(Literals::literal).collect(CodeBlock.joining(", ")));
    field.attributes().forEach((name, value) -> code.add(".$L($L)", name, Literals.literal(value)));
    return code.build();
  }
}
