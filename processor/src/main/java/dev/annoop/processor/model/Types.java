package dev.annoop.processor.model;

import com.palantir.javapoet.TypeName;

/** The classes of a key and a value. */
public record Types(TypeName key, TypeName value) {}
