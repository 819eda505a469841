package dev.annoop.tests;

import dev.annoop.Row;

@Row
public record Sale(String day, String item) {}
