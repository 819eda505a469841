package dev.annoop.processor.model;

import com.palantir.javapoet.TypeName;
import java.util.List;
import java.util.Optional;

/**
 * The form in which a field takes a side file.
 *
 * @param constant one of the runtime's {@code SideFile} constants, or "" for a file of rows
 * @param calls the calls on {@code SideFile} that describe a file of rows
 */
public record SideFileModel(String constant, List<Setting> calls, Optional<TypeName> rowType) {}
