package dev.annoop.processor.model;

import com.palantir.javapoet.ClassName;
import java.util.List;
import java.util.Optional;
import javax.lang.model.element.TypeElement;

/** A checked workflow. */
public record WorkflowModel(
    ClassName driver,
    String name,
    Optional<String> description,
    TypeElement type,
    List<FieldModel> fields,
    boolean deprecated) {}
