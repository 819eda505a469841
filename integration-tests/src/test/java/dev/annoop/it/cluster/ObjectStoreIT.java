package dev.annoop.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.harness.Project;
import dev.annoop.harness.S3Server;
import dev.annoop.harness.TextFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What reading through {@code s3a://} costs in requests. */
@Tag("stores")
class ObjectStoreIT {
  private static final int FILES = 200;
  private static final int CHUNKS = 4;

  @TempDir Path dir;

  @ParameterizedTest
  @ValueSource(strings = {"3.3.6", "3.5.0"})
  void aChunkCostsAtMostTwoRequestsAndASmallFileOne(String hadoop) throws Exception {
    try (S3Server s3 = new S3Server(dir, hadoop)) {
      for (int file = 0; file < FILES; file++) {
        s3.write("/in/d" + file % 4 + "/small-" + file, "small\n");
      }
      int lines = CHUNKS * 16 * 1024;
      s3.write("/in/large", ("large" + " ".repeat(1018) + "\n").repeat(lines));
      count(s3, hadoop, "--dry-run", "--reducers=1");

      assertThat(s3.requests()).hasSizeBetween(1, 12);
      count(s3, hadoop, "--reducers=1");

      assertThat(TextFiles.parts(dir.resolve("out")).stream().flatMap(String::lines))
          .containsExactlyInAnyOrder("large----" + lines, "small----" + FILES);
      List<String> requests = s3.requests();
      assertThat(requests.stream().filter(request -> request.matches("GET .*/small-.*")))
          .hasSize(FILES);
      assertThat(requests.stream().filter(request -> request.equals("GET /in/large")))
          .hasSizeBetween(CHUNKS, 2 * CHUNKS);
    }
  }

  private void count(S3Server s3, String hadoop, Object... options) throws Exception {
    Project.run(
            Project.JOB_JAR,
            dir,
            Map.of("HADOOP_VERSION", hadoop, "HADOOP_CLASSPATH", s3.classPath()),
            "word-count",
            s3.options(),
            List.of(options),
            "--max-split-size=16m",
            "s3a://bucket/in",
            "out")
        .await()
        .succeeded();
  }
}
