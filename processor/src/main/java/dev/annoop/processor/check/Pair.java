package dev.annoop.processor.check;

import com.palantir.javapoet.TypeName;
import dev.annoop.processor.types.TypeFacts;
import java.util.List;
import javax.lang.model.type.TypeMirror;

/** The key and value types at one point of a job. */
record Pair(TypeMirror key, TypeMirror value) {
  static final List<String> SIDES = List.of("key", "value");

  TypeMirror side(int index) {
    return index == 0 ? key : value;
  }

  TypeName erased(int index, TypeFacts facts) {
    return TypeName.get(facts.types.erasure(side(index)));
  }
}
