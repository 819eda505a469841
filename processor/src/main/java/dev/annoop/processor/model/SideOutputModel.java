package dev.annoop.processor.model;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.TypeName;
import dev.annoop.RowFormat;
import java.util.Optional;

/**
 * A field that a side output fills.
 *
 * @param owner the job's class that has the field, declared or inherited
 * @param role what that class is to the job, as a variable name
 * @param type what is written
 */
public record SideOutputModel(
    ClassName owner,
    String role,
    Member member,
    String name,
    TypeName type,
    Optional<RowFormat> format) {}
