package dev.annoop.processor.model;

import com.palantir.javapoet.TypeName;
import java.util.Optional;

/**
 * A job's own command-line option.
 *
 * @param sideFile empty for a parameter
 * @param charset a side file's own, or ""
 */
public record OptionModel(
    String name,
    TypeName type,
    Optional<SideFileModel> sideFile,
    String defaultPath,
    String charset,
    boolean required,
    String description) {}
