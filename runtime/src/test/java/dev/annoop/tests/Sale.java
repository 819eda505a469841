package dev.annoop.tests;

import dev.annoop.Row;

@Row
record Sale(String day, String item) {}
