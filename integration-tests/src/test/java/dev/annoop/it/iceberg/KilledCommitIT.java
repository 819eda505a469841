package dev.annoop.it.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.net.httpserver.HttpServer;
import dev.annoop.harness.CatalogServer;
import dev.annoop.harness.TextFiles;
import dev.annoop.runtime.JobResult;
import dev.annoop.tools.Tools;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whenever a run dies, readers see all of it or none, and the next run adds what is missing. */
class KilledCommitIT {
  private final List<Feed.Change> landed = new ArrayList<>();
  private final Random random = new Random(35);
  private Lake lake;

  @BeforeEach
  void start(@TempDir Path dir) {
    lake = new Lake(dir);
    lake.conf = DyingDisk.conf();
  }

  @AfterEach
  void revive() {
    DyingDisk.STEPS_LEFT.set(Integer.MAX_VALUE);
  }

  private String inFolder() {
    return "iceberg:" + DyingDisk.SCHEME + ":" + lake.dir.resolve("t");
  }

  @Test
  @Tag("ci")
  void anAppend() throws Exception {
    dieAtEachStep(inFolder(), false);
  }

  @Test
  @Tag("faults")
  void aMerge() throws Exception {
    dieAtEachStep(inFolder(), true);
  }

  @Test
  @Tag("faults")
  void aMergeThroughACatalog() throws Exception {
    try (CatalogServer rest =
        CatalogServer.rest(
            lake.dir, "file:" + lake.dir.resolve("warehouse"), List.of(), List.of())) {
      HttpServer line = dyingLineTo(rest.uri);
      try {
        lake.conf.set("iceberg.catalog.default.type", "rest");
        lake.conf.set(
            "iceberg.catalog.default.uri", "http://127.0.0.1:" + line.getAddress().getPort());
        lake.conf.set("iceberg.catalog.default.token", CatalogServer.TOKEN);
        lake.conf.set("iceberg.catalog.default.rest.client.max-retries", "1");
        dieAtEachStep("iceberg:web.t", true);
      } finally {
        line.stop(0);
      }
    }
  }

  /** Loses a request or its answer at the run's last step, and all that follow. */
  private static HttpServer dyingLineTo(String catalog) throws IOException {
    HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    HttpServer line =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    line.createContext(
        "/",
        exchange -> {
          try (exchange) {
            DyingDisk.step();
            HttpResponse<byte[]> answer =
                client
                    .sendAsync(
                        HttpRequest.newBuilder(URI.create(catalog + exchange.getRequestURI()))
                            .header(
                                "Authorization",
                                exchange.getRequestHeaders().getFirst("Authorization"))
                            .method(
                                exchange.getRequestMethod(),
                                HttpRequest.BodyPublishers.ofByteArray(
                                    exchange.getRequestBody().readAllBytes()))
                            .build(),
                        HttpResponse.BodyHandlers.ofByteArray())
                    .join();
            DyingDisk.step();
            exchange.sendResponseHeaders(
                answer.statusCode(), answer.body().length == 0 ? -1 : answer.body().length);
            exchange.getResponseBody().write(answer.body());
          }
        });
    line.start();
    return line;
  }

  /** Each run has one bad record, and so one side output. */
  private void dieAtEachStep(String table, boolean merges) throws Exception {
    Supplier<JobResult> ingest =
        () ->
            lake.run(
                merges ? Feed.merging() : Lake.loading(Feed.Customer.class),
                "--only-new",
                "--threads=1",
                "--skip-bad-records=1",
                lake.dir.resolve("landing"),
                table);
    land(merges);
    assertThat(ingest.get().recordsRead()).isPositive();
    int step = 0;
    for (boolean died = true; died; ) {
      Set<Feed.Customer> before = Set.copyOf(Feed.tableAfter(landed));
      land(merges);
      Set<Feed.Customer> after = Set.copyOf(Feed.tableAfter(landed));
      DyingDisk.STEPS_LEFT.set(++step);
      Throwable failure = catchThrowable(ingest::get);
      died = DyingDisk.STEPS_LEFT.getAndSet(Integer.MAX_VALUE) <= 0;
      List<Feed.Customer> seen = lake.read(table, Feed.Customer.class);
      assertThat(seen).as("at step %d", step).doesNotHaveDuplicates();
      assertThat(Set.copyOf(seen))
          .as("at step %d: %s", step, failure)
          .isIn(failure == null ? List.of(after) : List.of(before, after));
      assertThat(ingest.get().recordsRead() == 0)
          .as("after step %d", step)
          .isEqualTo(Set.copyOf(seen).equals(after));
      assertThat(lake.files(table.equals(inFolder()) ? "t/_skipped" : "warehouse/web/t/_skipped"))
          .hasSize(step + 1);
    }
    assertThat(step).isGreaterThan(5);
    assertThat(lake.read(table, Feed.Customer.class))
        .containsExactlyInAnyOrderElementsOf(Feed.tableAfter(landed));
  }

  private void land(boolean merges) throws IOException {
    long next = landed.size();
    List<Feed.Change> changes =
        new ArrayList<>(List.of(new Feed.Change(next, next, "north", "new", false)));
    if (merges) {
      changes.add(new Feed.Change(random.nextLong(next + 1), next + 1, "north", "changed", false));
      // The new row stays, so that each landing changes the table.
      changes.add(new Feed.Change(random.nextLong(next + 1) - 1, next + 2, null, null, true));
    }
    landed.addAll(changes);
    TextFiles.write(
        lake.land("landing", changes).resolve("bad-" + next + ".json"),
        "{\"id\": \"" + next + "x\"}\n");
  }

  @Test
  @Tag("faults")
  void aCompactionWithExpiry() throws Exception {
    int step = 0;
    for (boolean died = true; died; ) {
      for (int runs = 0; runs < 2; runs++) {
        land(true);
        lake.run(
            Feed.merging(),
            "--only-new",
            "--exclude=bad*",
            lake.dir.resolve("landing"),
            inFolder());
      }
      DyingDisk.STEPS_LEFT.set(++step);
      int exit = Tools.run(lake.conf, "compact", "--expire", "0s", inFolder());
      died = DyingDisk.STEPS_LEFT.getAndSet(Integer.MAX_VALUE) <= 0;
      assertThat(died || exit == 0).isTrue();
      assertThat(lake.read(inFolder(), Feed.Customer.class))
          .as("at step %d", step)
          .containsExactlyInAnyOrderElementsOf(Feed.tableAfter(landed));
      assertThat(Tools.run(lake.conf, "compact", "--expire", "0s", inFolder())).isZero();
    }

    // Days later, nothing that the dead runs have left is there.
    try (Stream<Path> kept = Files.list(lake.dir.resolve("t/_annoop"))) {
      kept.forEach(file -> file.toFile().setLastModified(1));
    }
    assertThat(Tools.run(lake.conf, "compact", "--expire", "0s", inFolder())).isZero();
    assertThat(lake.files("t/_annoop")).allMatch(file -> file.matches("(read|deleted)-.*"));
    assertThat(lake.files("t/data")).hasSize(1);
    assertThat(lake.read(inFolder(), Feed.Customer.class))
        .containsExactlyInAnyOrderElementsOf(Feed.tableAfter(landed));
  }
}
