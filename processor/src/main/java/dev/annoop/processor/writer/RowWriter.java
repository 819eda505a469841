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
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;

/** Lays out a row's codec, which reads and writes each field with a call that suits its type. */
final class RowWriter {
  private static final String ROWS = "dev.annoop.runtime.rows";
  static final ClassName ROW_CODEC = ClassName.get(ROWS, "RowCodec");

  private RowWriter() {}

  static TypeSpec codec(RowModel row) {
    ClassName type = ClassName.get(row.type());
    boolean record = row.type().getKind() == ElementKind.RECORD;
    MethodSpec.Builder read =
        method("read")
            .returns(type)
            .addParameter(ArrayTypeName.of(ClassName.get(ROWS, "FieldReader")), "in")
            .addException(IOException.class);
    MethodSpec.Builder write =
        method("write")
            .addParameter(type, "row")
            .addParameter(ArrayTypeName.of(ClassName.get(ROWS, "FieldWriter")), "out")
            .addException(IOException.class);
    MethodSpec.Builder get =
        method("get")
            .returns(Object.class)
            .addParameter(type, "row")
            .addParameter(int.class, "field");
    List<CodeBlock> values = new ArrayList<>();
    for (RowModel.Field field : row.fields()) {
      int index = values.size();
      String access = "row." + field.field() + (record ? "()" : "");
      TypeName carrier = carrier(field.type());
      String form = carrier.isPrimitive() ? Names.capitalized(carrier.toString()) : "";
      CodeBlock cast =
          carrier.equals(field.type()) ? CodeBlock.of("") : CodeBlock.of("($T) ", field.type());
      values.add(CodeBlock.of("$Lin[$L].read$L()", cast, index, form));
      write.addStatement("out[$L].write$L($L)", index, form, access);
      get.beginControlFlow("if (field == $L)", index)
          .addStatement("return $L", access)
          .endControlFlow();
    }
    get.addStatement("throw new $T()", IndexOutOfBoundsException.class);
    if (record) {
      read.addStatement("return new $T(\n$L)", type, CodeBlock.join(values, ",\n"));
    } else {
      read.addStatement("$1T row = new $1T()", type);
      for (int i = 0; i < values.size(); i++) {
        read.addStatement("row.$L = $L", row.fields().get(i).field(), values.get(i));
      }
      read.addStatement("return row");
    }
    return TypeSpec.classBuilder(row.generated())
        .addJavadoc(
            "Reads and writes the fields of {@code $L}.\n", String.join(".", type.simpleNames()))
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
        .superclass(ParameterizedTypeName.get(ROW_CODEC, type))
        .addMethod(
            MethodSpec.constructorBuilder()
                .addModifiers(Modifier.PUBLIC)
                .addStatement(
                    "super(\n$L)",
                    row.fields().stream()
                        .map(RowWriter::describe)
                        .collect(CodeBlock.joining(",\n")))
                .build())
        .addMethod(read.build())
        .addMethod(write.build())
        .addMethod(get.build())
        .build();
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
                Literals.literal(field.field()),
                field.classes().stream().map(Literals::literal).collect(CodeBlock.joining(", ")));
    field.attributes().forEach((name, value) -> code.add(".$L($L)", name, Literals.literal(value)));
    return code.build();
  }
}
