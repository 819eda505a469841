package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.annoop.testing.JobTester;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class StatusReportTest {
  @Test
  void countsEachStatus() {
    JobTester.Run run =
        JobTester.of(new StatusReportDriver())
            .file("web.log", "200 GET /\n404 GET /gone\n200 GET /about\n")
            .sideFile("meanings", "200\tOK\n")
            .run();

    assertEquals(Arrays.asList("status,meaning,requests", "200,OK,2", "404,,1"), run.lines());
  }
}
