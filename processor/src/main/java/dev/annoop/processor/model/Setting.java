package dev.annoop.processor.model;

import java.util.List;

/**
 * One call in a driver's definition, such as {@code reducers(4)} on the runtime's {@code JobSpec}.
 *
 * @param arguments strings, boxes, enum constants, and type names that stand for class literals
 */
public record Setting(String method, List<?> arguments) {}
