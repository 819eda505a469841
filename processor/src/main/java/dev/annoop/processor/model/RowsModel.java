package dev.annoop.processor.model;

import com.palantir.javapoet.TypeName;
import dev.annoop.RowFormat;

/** From {@code @InputRows} or {@code @OutputRows}. */
public record RowsModel(
    RowFormat format, TypeName row, String delimiter, boolean header, DialectModel dialect) {}
