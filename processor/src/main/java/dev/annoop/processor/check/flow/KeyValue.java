package dev.annoop.processor.check.flow;

import com.palantir.javapoet.TypeName;
import dev.annoop.processor.model.RecordTypes;
import dev.annoop.processor.types.TypeFacts;
import java.util.List;
import java.util.stream.Stream;
import javax.lang.model.type.TypeMirror;

/** The key and value types at one point of a job. */
public record KeyValue(TypeMirror key, TypeMirror value) {
  public static final List<String> SIDES = List.of("key", "value");

  public TypeMirror side(int index) {
    return index == 0 ? key : value;
  }

  /** The key's type, and then the value's. */
  public Stream<TypeMirror> both() {
    return Stream.of(key, value);
  }

  public RecordTypes erased(TypeFacts facts) {
    return new RecordTypes(
        TypeName.get(facts.types.erasure(key)), TypeName.get(facts.types.erasure(value)));
  }
}
