package dev.annoop.processor.writer;

import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.annoop.processor.model.FieldModel;
import dev.annoop.processor.model.JobModel;
import dev.annoop.processor.model.Member;
import dev.annoop.processor.model.OptionModel;
import dev.annoop.processor.types.Names;
import java.util.LinkedHashMap;
import java.util.Map;
import javax.lang.model.element.Modifier;

/** Lays out a job's driver. */
final class DriverWriter {
  private static final ClassName TYPED_DRIVER =
      ClassName.get("dev.annoop.runtime.driver", "TypedDriver");
  private static final ClassName JOB_SPEC = ClassName.get("dev.annoop.runtime.driver", "JobSpec");
  private static final ClassName OPTION = ClassName.get("dev.annoop.runtime.fields", "Option");
  private static final ClassName SIDE_FILE = ClassName.get("dev.annoop.runtime.fields", "SideFile");

  private DriverWriter() {}

  static TypeSpec driver(JobModel job) {
    TypeSpec.Builder driver =
        TypeSpec.classBuilder(job.driver())
            .addJavadoc(
                "Runs the job of {@code $L}.\n",
                String.join(".", ClassName.get(job.sources().get(0)).simpleNames()))
            .addModifiers(Modifier.PUBLIC, Modifier.FINAL)
            .superclass(ParameterizedTypeName.get(TYPED_DRIVER, job.driver()))
            .addMethod(
                MethodSpec.methodBuilder("main")
                    .addModifiers(Modifier.PUBLIC, Modifier.STATIC)
                    .addParameter(String[].class, "args")
                    .addStatement("$T.exit(new $T().run(args))", System.class, job.driver())
                    .build())
            .addMethod(
                MethodSpec.methodBuilder("define")
                    .addAnnotation(Override.class)
                    .addModifiers(Modifier.PUBLIC)
                    .returns(JOB_SPEC)
                    .addCode(wiring(job))
                    .build());
    addOptionMethods(driver, job);
    if (job.deprecated()) {
      driver.addAnnotation(
          AnnotationSpec.builder(SuppressWarnings.class)
              .addMember("value", "$S", "deprecation")
              .build());
    }
    return driver.build();
  }

  /** One for each option that not every job has. */
  private static void addOptionMethods(TypeSpec.Builder driver, JobModel job) {
    Map<String, MethodSpec> methods = new LinkedHashMap<>();
    TypeName text = ClassName.get(String.class);
    for (FieldModel field : job.fields()) {
      OptionModel option = field.option();
      boolean file = !option.sideFile().isEmpty();
      methods.putIfAbsent(
          option.name(),
          with(
              job,
              field.field().name(),
              option.name(),
              file ? text : option.type(),
              file ? "path" : "value"));
    }
    if (job.inputs().stream().anyMatch(input -> input.combining().isPresent())) {
      methods.put("max-split-size", with(job, "maxSplitSize", "max-split-size", text, "size"));
    }
    job.shuffle()
        .totalOrder()
        .ifPresent(
            order -> methods.put("samples", with(job, "samples", "samples", TypeName.INT, "keys")));
    job.outputs()
        .get(0)
        .delimited()
        .ifPresent(
            columns -> methods.put("delimiter", with(job, "delimiter", "delimiter", text, "text")));
    driver.addMethods(methods.values());
  }

  private static MethodSpec with(
      JobModel job, String name, String option, TypeName type, String parameter) {
    return MethodSpec.methodBuilder("with" + Names.capitalized(name))
        .addModifiers(Modifier.PUBLIC)
        .returns(job.driver())
        .addParameter(type, parameter)
        .addStatement("return with($L, $L)", literal("--" + option), parameter)
        .build();
  }

  private static CodeBlock wiring(JobModel job) {
    CodeBlock.Builder code =
        CodeBlock.builder().add("return $T.named($L)$>$>", JOB_SPEC, literal(job.name()));
    code.add(SpecCalls.of(job));
    for (FieldModel field : job.fields()) {
      code.add(
          "\n.field($>$>\n$T.class,\n$L,\n$L)$<$<",
          field.owner(),
          option(field.option()),
          setter(field));
    }
    for (Member method : job.configurers()) {
      code.add("\n.configure($T::$L)", holder(method), method.name());
    }
    return code.add(";$<$<\n").build();
  }

  private static CodeBlock option(OptionModel option) {
    CodeBlock.Builder code = CodeBlock.builder();
    if (option.sideFile().isEmpty()) {
      code.add("$T.param($L, $T.class)", OPTION, literal(option.name()), option.type());
    } else {
      code.add(
          "$T.cacheFile($L, $T.$L", OPTION, literal(option.name()), SIDE_FILE, option.sideFile());
      code.add(
          option.defaultPath().isEmpty()
              ? CodeBlock.of(")")
              : CodeBlock.of(", $L)", literal(option.defaultPath())));
    }
    if (option.required()) {
      code.add(".required()");
    }
    if (!option.description().isEmpty()) {
      code.add("$>$>\n.describedAs($L)$<$<", literal(option.description()));
    }
    return code.build();
  }

  private static CodeBlock setter(FieldModel field) {
    return field.field().direct()
        ? CodeBlock.of("($1L, value) -> $1L.$2L = value", field.role(), field.field().name())
        : CodeBlock.of("$T::$L", holder(field.field()), field.field().name());
  }

  private static ClassName holder(Member member) {
    return member.direct()
        ? ClassName.get(member.declaringType())
        : AccessWriter.name(member.declaringType());
  }

  static CodeBlock literal(Object value) {
    if (value instanceof TypeName type) {
      return CodeBlock.of("$T.class", type);
    }
    return CodeBlock.of("$L", value instanceof String text ? quote(text) : value);
  }

  /** JavaPoet's own form breaks a string into lines at each newline. */
  private static String quote(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    text.chars()
        .forEach(
            c -> {
              int escape = "\"\\\t\n\r".indexOf(c);
              if (escape >= 0) {
                quoted.append('\\').append("\"\\tnr".charAt(escape));
              } else {
                quoted.append(c < ' ' ? String.format("\\u%04x", c) : Character.toString(c));
              }
            });
    return quoted.append('"').toString();
  }
}
