package dev.annoop.harness;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** Seeded input for the workflow examples, and their results worked out another way. */
public final class Oracles {
  private static final int PAGES = 60;

  private Oracles() {}

  public static void writeDocuments(Path folder) throws IOException {
    Random random = new Random(1);
    for (int document = 0; document < 12; document++) {
      TextFiles.write(
          folder.resolve("doc-" + document),
          random.ints(20L * document, 0, 40).mapToObj(word -> "W" + word).collect(joining(" ")));
    }
  }

  public static void checkTfIdf(Path documents, List<String> parts) throws SQLException {
    Map<String, Double> found = new HashMap<>();
    parts.stream()
        .flatMap(part -> part.lines().skip(1))
        .map(line -> line.split(",", -1))
        .forEach(
            cells ->
                assertThat(
                        found.put(
                            cells[0] + " " + cells[1].replaceAll(".*/", ""),
                            Double.valueOf(cells[2])))
                    .isNull());
    try (DuckDb duck = new DuckDb()) {
      List<String> expected =
          duck.run(
              """
              WITH docs AS (SELECT parse_filename(filename) AS doc, content FROM read_text('%s/*')),
                words AS (SELECT doc, unnest(regexp_extract_all(lower(content), '\\w+')) AS word FROM docs)
              SELECT word || ' ' || doc, count(*) / sum(count(*)) OVER (PARTITION BY doc)
                * ln((SELECT count(*) FROM docs) / count(*) OVER (PARTITION BY word))
              FROM words GROUP BY word, doc\
              """
                  .formatted(documents));
      assertThat(found).isNotEmpty().hasSameSizeAs(expected);
      for (String row : expected) {
        String[] cells = row.split("\t", -1);
        assertThat(found.get(cells[0]))
            .as(row)
            .isCloseTo(Double.parseDouble(cells[1]), within(1e-12));
      }
    }
  }

  /** The last ten pages have no links of their own. */
  private static List<int[]> edges() {
    Random random = new Random(1);
    return IntStream.range(0, 5 * PAGES)
        .mapToObj(
            i -> new int[] {random.nextInt(PAGES - 10), i < PAGES ? i : random.nextInt(PAGES)})
        .toList();
  }

  public static String links() {
    return edges().stream()
        .map(edge -> edge[0] + "," + edge[1] + "\n")
        .collect(joining("", "from,to\n", ""));
  }

  /** Returns how many rounds it takes. */
  public static int checkPageRank(double tolerance, List<String> parts) {
    double[][] steps = new double[PAGES][PAGES];
    edges().forEach(edge -> steps[edge[0]][edge[1]]++);
    double[] ranks = new double[PAGES];
    Arrays.fill(ranks, 1);
    int rounds = 0;
    for (boolean moved = true; moved; rounds++) {
      double[] next = new double[PAGES];
      for (int from = 0; from < PAGES; from++) {
        double links = Arrays.stream(steps[from]).sum();
        for (int to = 0; to < PAGES; to++) {
          next[to] +=
              ranks[from]
                  * (0.15 / PAGES + 0.85 * (links == 0 ? 1.0 / PAGES : steps[from][to] / links));
        }
      }
      double[] last = ranks;
      moved =
          IntStream.range(0, PAGES).anyMatch(page -> Math.abs(next[page] - last[page]) > tolerance);
      ranks = next;
    }
    List<String[]> rows =
        parts.stream().flatMap(String::lines).map(line -> line.split("\t", -1)).toList();
    assertThat(rows.stream().map(row -> row[1]).distinct()).hasSize(PAGES).hasSameSizeAs(rows);
    assertThat(rows.stream().map(row -> -Double.parseDouble(row[0])).toList()).isSorted();
    for (String[] row : rows) {
      assertThat(Double.parseDouble(row[0]))
          .isCloseTo(ranks[Integer.parseInt(row[1])], within(1e-8));
    }
    return rounds;
  }
}
