package dev.annoop.examples.rows;

import dev.annoop.Row;

@Row
record User(long id, String name) {}
