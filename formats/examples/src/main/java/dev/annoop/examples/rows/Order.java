package dev.annoop.examples.rows;

import dev.annoop.Row;

@Row
record Order(long userId, long cents) {}
