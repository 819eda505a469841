package dev.annoop.processor.writer;

import static dev.annoop.processor.writer.Literals.literal;

import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import com.palantir.javapoet.WildcardTypeName;
import dev.annoop.processor.model.FieldModel;
import dev.annoop.processor.model.InputModel;
import dev.annoop.processor.model.JobModel;
import dev.annoop.processor.model.OptionModel;
import dev.annoop.processor.model.WorkflowModel;
import dev.annoop.processor.types.Names;
import dev.annoop.processor.types.TypeFacts;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;

/** Lays out a job's driver. */
final class DriverWriter {
  private static final ClassName TYPED_DRIVER =
      ClassName.get("dev.annoop.runtime.driver", "TypedDriver");
  private static final ClassName JOB_SPEC = ClassName.get("dev.annoop.runtime.driver", "JobSpec");

  private static final ClassName FLOW = ClassName.get("dev.annoop.runtime", "Flow");
  private static final ClassName RECORDS = ClassName.get("dev.annoop.runtime", "Records");

  private static final TypeName ANY = WildcardTypeName.subtypeOf(Object.class);

  /** The most inputs whose types a driver states. */
  private static final int MOST_TYPED = 3;

  private DriverWriter() {}

  static TypeSpec driver(JobModel job, Elements elements) {
    CodeBlock.Builder calls = CodeBlock.builder();
    job.settings().forEach(setting -> calls.add("\n").add(Literals.call(setting, ",$W")));
    calls.add(MemberCalls.of(job));
    return frame(job.driver(), job.sources().get(0), job.standsAlone(), job.deprecated())
        .addSuperinterface(asStep(job))
        .addMethod(define(job.name(), calls.build()))
        .addMethods(overriding(optionMethods(job), elements))
        .build();
  }

  static TypeSpec driver(WorkflowModel workflow, Elements elements) {
    CodeBlock.Builder calls = CodeBlock.builder();
    workflow.description().ifPresent(text -> calls.add("\n.description($L)", literal(text)));
    calls.add(
        "\n.workflow($T.class, (workflow, flow) -> workflow.run(flow))",
        ClassName.get(workflow.type()));
    return frame(workflow.driver(), workflow.type(), true, workflow.deprecated())
        .addMethod(
            define(workflow.name(), calls.add(MemberCalls.fields(workflow.fields())).build()))
        .addMethods(overriding(fieldMethods(workflow.driver(), workflow.fields()), elements))
        .build();
  }

  private static TypeSpec.Builder frame(
      ClassName name, TypeElement origin, boolean hasMain, boolean deprecated) {
    TypeSpec.Builder driver =
        TypeSpec.classBuilder(name)
            .addJavadoc("Runs the job of {@code $L}.\n", TypeFacts.shortName(origin))
            .addModifiers(Modifier.PUBLIC, Modifier.FINAL)
            .superclass(ParameterizedTypeName.get(TYPED_DRIVER, name));
    if (hasMain) {
      driver.addMethod(
          MethodSpec.methodBuilder("main")
              .addModifiers(Modifier.PUBLIC, Modifier.STATIC)
              .addParameter(String[].class, "args")
              .addStatement("$T.exit(new $T().run(args))", System.class, name)
              .build());
    }
    if (deprecated) {
      driver.addAnnotation(
          AnnotationSpec.builder(SuppressWarnings.class)
              .addMember("value", "$S", "deprecation")
              .build());
    }
    return driver;
  }

  /** The interface that lets the compiler check a workflow that has this job as a step. */
  private static TypeName asStep(JobModel job) {
    boolean typed = job.inputs().size() <= MOST_TYPED;
    List<TypeName> arguments = new ArrayList<>();
    for (InputModel input : typed ? job.inputs() : List.<InputModel>of()) {
      arguments.add(
          ParameterizedTypeName.get(
              input.step() ? RECORDS : FLOW.nestedClass("Input"),
              WildcardTypeName.subtypeOf(input.takes().key()),
              WildcardTypeName.subtypeOf(input.takes().value())));
    }
    arguments.add(job.output().key());
    arguments.add(job.output().value());
    return ParameterizedTypeName.get(
        FLOW.nestedClass("Step" + (typed ? job.inputs().size() : "N")),
        arguments.toArray(TypeName[]::new));
  }

  private static MethodSpec define(String name, CodeBlock calls) {
    return MethodSpec.methodBuilder("define")
        .addAnnotation(Override.class)
        .addModifiers(Modifier.PUBLIC)
        .returns(JOB_SPEC)
        .addCode("return $T.named($L)$>$>", JOB_SPEC, literal(name))
        .addCode(calls)
        .addCode(";$<$<\n")
        .build();
  }

  /** Makes a method for each option that not every job has. */
  private static List<MethodSpec> optionMethods(JobModel job) {
    ClassName driver = job.driver();
    List<MethodSpec> methods = new ArrayList<>();
    for (InputModel input : job.inputs()) {
      if (!input.name().isEmpty() && job.standsAlone()) {
        methods.add(
            method(driver, Names.camel(input.name()), TypeName.get(String[].class), "paths")
                .varargs()
                .addStatement("return reading($L, paths)", literal("--" + input.name()))
                .build());
      }
    }
    methods.addAll(fieldMethods(driver, job.fields()));
    TypeName text = ClassName.get(String.class);
    if (job.has("combineSmallFiles")) {
      methods.add(with(driver, "maxSplitSize", "max-split-size", text, "size"));
    }
    if (job.has("totalOrder")) {
      methods.add(with(driver, "samples", "samples", TypeName.INT, "keys"));
    }
    if (job.has("delimiter")) {
      methods.add(with(driver, "delimiter", "delimiter", text, "text"));
    }
    return methods;
  }

  private static List<MethodSpec> fieldMethods(ClassName driver, List<FieldModel> fields) {
    List<MethodSpec> methods = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (FieldModel field : fields) {
      OptionModel option = field.option();
      String name = field.member().name();
      if (!seen.add(option.name())) {
        continue;
      }
      if (option.sideFile().isEmpty()) {
        methods.add(with(driver, name, option.name(), option.type(), "value"));
        continue;
      }
      methods.add(with(driver, name, option.name(), ClassName.get(String.class), "path"));
      // An earlier step's records can stand in for a file of rows.
      option
          .sideFile()
          .get()
          .rowType()
          .map(row -> ParameterizedTypeName.get(RECORDS, ANY, row))
          .ifPresent(type -> methods.add(with(driver, name, option.name(), type, "records")));
    }
    return methods;
  }

  /** Makes each method override that of a built-in option of the same name, if there is one. */
  private static List<MethodSpec> overriding(List<MethodSpec> methods, Elements elements) {
    List<ExecutableElement> builtIn =
        Stream.ofNullable(elements.getTypeElement(TYPED_DRIVER.canonicalName()))
            .flatMap(base -> ElementFilter.methodsIn(base.getEnclosedElements()).stream())
            .filter(method -> method.getParameters().size() == 1)
            .toList();
    return methods.stream().map(method -> overriding(method, builtIn)).toList();
  }

  private static MethodSpec overriding(MethodSpec own, List<ExecutableElement> builtIn) {
    ParameterSpec parameter = own.parameters().get(0);
    // A method that took the box would be an overload, and withAppend(true) would not choose it.
    TypeName type =
        parameter.type().isBoxedPrimitive() ? parameter.type().unbox() : parameter.type();
    if (builtIn.stream()
        .noneMatch(
            method ->
                method.getSimpleName().contentEquals(own.name())
                    && TypeName.get(method.getParameters().get(0).asType()).equals(type))) {
      return own;
    }
    return MethodSpec.methodBuilder(own.name())
        .addAnnotation(Override.class)
        .addModifiers(Modifier.PUBLIC)
        .returns(own.returnType())
        .addParameter(type, parameter.name())
        .varargs(own.varargs())
        .addCode(own.code())
        .build();
  }

  private static MethodSpec with(
      ClassName driver, String name, String option, TypeName type, String parameter) {
    return method(driver, name, type, parameter)
        .addStatement("return with($L, $L)", literal("--" + option), parameter)
        .build();
  }

  private static MethodSpec.Builder method(
      ClassName driver, String name, TypeName type, String parameter) {
    return MethodSpec.methodBuilder("with" + Names.capitalized(name))
        .addModifiers(Modifier.PUBLIC)
        .returns(driver)
        .addParameter(type, parameter);
  }
}
