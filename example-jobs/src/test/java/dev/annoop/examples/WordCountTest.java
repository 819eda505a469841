package dev.annoop.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.annoop.runtime.JobResult;
import dev.annoop.testing.JobTester;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WordCountTest {
  @Test
  void countsWords() {
    JobTester.Run run =
        JobTester.of(new WordCountDriver().withMinLength(2)).file("a.txt", "to be\nor not").run();

    assertEquals(List.of("be----1", "not----1", "or----1", "to----1"), run.lines());
  }

  @Test
  void leavesOutStopWordsAndSortsAcrossParts() {
    JobTester.Run run =
        JobTester.of(new WordCountDriver().withReducers(2).withDelimiter("="))
            .file("a.txt", "The cat, the dog.")
            .file("more/b.txt", "A cat")
            .sideFile("stop-words", "the\na\n")
            .run();

    assertEquals(List.of("cat=2\n", "dog=1\n"), run.parts());
  }

  @Test
  void runsFromJava(@TempDir Path dir) throws IOException {
    String books = Files.writeString(dir.resolve("book"), "so many books").toString();
    String counts = dir.resolve("counts").toString();

    JobResult result = new WordCountDriver().withMinLength(4).execute(books, counts);
    long words = result.recordsWritten();

    assertEquals(2, words);
  }
}
