package dev.annoop.processor.model;

import com.palantir.javapoet.TypeName;

/** The classes of a key and a value. */
public record RecordTypes(TypeName key, TypeName value) {}
