package dev.annoop;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a static method that takes the {@code Job}, for any Hadoop setting that has no annotation.
 * It runs on the client after the wiring, before listing and sampling. {@code -D} and named options
 * win over what it sets.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.METHOD)
public @interface Configure {}
