package dev.annoop.it.jar;

import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.harness.DuckDb;
import dev.annoop.harness.Project;
import dev.annoop.harness.TextFiles;
import dev.annoop.testjobs.DatabaseDriver;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hadoop's database formats find a JDBC driver that only the job's jar has. */
class DatabaseIT {
  @TempDir Path dir;

  @Test
  void onTheLocalRunner() throws Exception {
    Path jar = Project.jarWithTestJobs(dir);
    try (FileSystem zip = FileSystems.newFileSystem(jar)) {
      Files.copy(
          Project.dependency("duckdb_jdbc.*"),
          Files.createDirectories(zip.getPath("lib")).resolve("driver.jar"));
    }
    String attach = "ATTACH '" + dir + "/names.db' AS names";
    try (DuckDb duck = new DuckDb()) {
      duck.run(attach);
      duck.run("CREATE TABLE names.target (name TEXT)");
    }
    TextFiles.write(dir.resolve("in"), "Ann\nBob\n");

    Project.run(
            jar,
            dir,
            Map.of(),
            DatabaseDriver.class.getName(),
            "-Dmapreduce.jdbc.driver.class=org.duckdb.DuckDBDriver",
            "-Dmapreduce.jdbc.url=jdbc:duckdb:" + dir + "/names.db",
            "in",
            "out")
        .await()
        .succeeded();

    try (DuckDb duck = new DuckDb()) {
      duck.run(attach);
      assertThat(duck.run("FROM names.target")).containsExactly("Ann", "Bob");
    }
  }
}
