package dev.annoop.examples.rows;

import dev.annoop.Row;

@Row
record Event(String user, long time, int millis) {}
