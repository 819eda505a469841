package dev.annoop.processor.model;

import com.palantir.javapoet.TypeName;

/**
 * A job's own command-line option.
 *
 * @param sideFile the name of the runtime's {@code SideFile} constant, or "" for a parameter
 */
public record OptionModel(
    String name,
    TypeName type,
    String sideFile,
    String defaultPath,
    boolean required,
    String description) {}
