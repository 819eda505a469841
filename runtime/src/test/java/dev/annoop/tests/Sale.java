package dev.annoop.tests;

/** A row for tests that run without the processor. */
record Sale(String day, String item) {}
