package dev.annoop.processor.model;

import dev.annoop.Dialect;
import java.util.Optional;

/** The attributes {@code dialect} and {@code nulls}. */
public record DialectModel(Optional<Dialect> dialect, Optional<String> nulls) {}
