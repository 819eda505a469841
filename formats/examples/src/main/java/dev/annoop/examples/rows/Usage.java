package dev.annoop.examples.rows;

import dev.annoop.Row;

@Row
record Usage(String user, int sessions, long millis) {}
