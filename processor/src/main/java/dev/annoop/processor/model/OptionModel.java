package dev.annoop.processor.model;

import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.TypeName;

/**
 * A job's own command-line option.
 *
 * @param sideFile the expression for the runtime's {@code SideFile}, after that class's name and a
 *     dot; empty for a parameter
 */
public record OptionModel(
    String name,
    TypeName type,
    CodeBlock sideFile,
    String defaultPath,
    boolean required,
    String description) {}
