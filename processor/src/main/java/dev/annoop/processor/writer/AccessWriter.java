package dev.annoop.processor.writer;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.annoop.processor.types.Names;
import dev.annoop.processor.types.Use;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;

/**
 * Lays out a class through which drivers reach annotated members that they cannot name themselves.
 */
final class AccessWriter {
  private static final ClassName JOB = ClassName.get("org.apache.hadoop.mapreduce", "Job");

  private AccessWriter() {}

  static ClassName name(TypeElement declaring) {
    ClassName type = ClassName.get(declaring);
    return ClassName.get(type.packageName(), String.join("", type.simpleNames()) + "AnnoopAccess");
  }

  /** Covers all of the type's annotated members, since jobs in several rounds may share it. */
  static TypeSpec access(TypeElement declaring) {
    TypeSpec.Builder access =
        TypeSpec.classBuilder(name(declaring))
            .addJavadoc(
                "Lets drivers reach the annotated members of {@code $L}.\n",
                declaring.getSimpleName())
            .addModifiers(Modifier.PUBLIC, Modifier.FINAL)
            .addMethod(MethodSpec.constructorBuilder().addModifiers(Modifier.PRIVATE).build());
    for (Element member : declaring.getEnclosedElements()) {
      if (Use.all(member)
          .map(Use::name)
          .anyMatch(name -> Use.ON_FIELDS.contains(name) || name.equals(Use.CONFIGURE))) {
        access.addMethod(forward(declaring, member));
      }
    }
    return access.build();
  }

  private static MethodSpec forward(TypeElement declaring, Element member) {
    String name = member.getSimpleName().toString();
    MethodSpec.Builder method =
        MethodSpec.methodBuilder(name).addModifiers(Modifier.PUBLIC, Modifier.STATIC);
    ClassName type = ClassName.get(declaring);
    if (member.getKind() == ElementKind.METHOD) {
      return method
          .addParameter(JOB, "job")
          .addException(Exception.class)
          .addStatement("$T.$L(job)", type, name)
          .build();
    }

    return method
        .addParameter(Object.class, "target")
        .addParameter(TypeName.get(member.asType()), "value")
        .addStatement("(($T) target).$L = value", Names.withWildcards(declaring), name)
        .build();
  }
}
