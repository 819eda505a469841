package dev.annoop.processor.writer;

import static dev.annoop.processor.writer.Literals.literal;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import dev.annoop.RowFormat;
import dev.annoop.processor.model.FieldModel;
import dev.annoop.processor.model.JobModel;
import dev.annoop.processor.model.Member;
import dev.annoop.processor.model.OptionModel;
import dev.annoop.processor.model.SideFileModel;
import dev.annoop.processor.model.SideOutputModel;
import java.util.List;

/** The calls on the runtime's {@code JobSpec} that reach a job's annotated fields and methods. */
final class MemberCalls {
  private static final ClassName OPTION = ClassName.get("dev.annoop.runtime.fields", "Option");
  private static final ClassName SIDE_FILE = ClassName.get("dev.annoop.runtime.fields", "SideFile");

  private MemberCalls() {}

  static CodeBlock of(JobModel job) {
    CodeBlock.Builder calls = fields(job.fields()).toBuilder();
    for (SideOutputModel side : job.sideOutputs()) {
      calls.add(
          "\n.sideOutput($>$>\n$T.class,\n$L,\n$L$T.class,\n$L)$<$<",
          side.owner(),
          literal(side.name()),
          side.format()
              .map(format -> CodeBlock.of("$T.$L,\n", RowFormat.class, format))
              .orElse(CodeBlock.of("")),
          side.type(),
          setter(side.role(), side.member()));
    }
    for (Member method : job.configurers()) {
      calls.add("\n.configure($T::$L)", holder(method), method.name());
    }
    return calls.build();
  }

  static CodeBlock fields(List<FieldModel> fields) {
    CodeBlock.Builder code = CodeBlock.builder();
    for (FieldModel field : fields) {
      code.add(
          "\n.field($>$>\n$T.class,\n$L,\n$L)$<$<",
          field.owner(),
          option(field.option()),
          setter(field.role(), field.member()));
    }
    return code.build();
  }

  private static CodeBlock option(OptionModel option) {
    CodeBlock.Builder code = CodeBlock.builder();
    if (option.sideFile().isEmpty()) {
      code.add("$T.param($L, $T.class)", OPTION, literal(option.name()), option.type());
    } else {
      SideFileModel file = option.sideFile().get();
      code.add("$T.cacheFile($L, $T", OPTION, literal(option.name()), SIDE_FILE);
      if (!file.constant().isEmpty()) {
        code.add(".$L", file.constant());
      }
      file.calls().forEach(call -> code.add(Literals.call(call, ", ")));
      if (!option.defaultPath().isEmpty()) {
        code.add(", $L", literal(option.defaultPath()));
      }
      code.add(")");
    }
    if (!option.charset().isEmpty()) {
      code.add(".charset($L)", literal(option.charset()));
    }
    if (option.required()) {
      code.add(".required()");
    }
    if (!option.description().isEmpty()) {
      code.add("$>$>\n.describedAs($L)$<$<", literal(option.description()));
    }
    return code.build();
  }

  private static CodeBlock setter(String role, Member field) {
    return field.direct()
        ? CodeBlock.of("($1L, value) -> $1L.$2L = value", role, field.name())
        : CodeBlock.of("$T::$L", holder(field), field.name());
  }

  private static ClassName holder(Member member) {
    return member.direct()
        ? ClassName.get(member.declaringType())
        : AccessWriter.name(member.declaringType());
  }
}
