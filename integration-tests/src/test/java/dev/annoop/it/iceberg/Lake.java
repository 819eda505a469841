package dev.annoop.it.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.annoop.RowFormat;
import dev.annoop.harness.RowJobs;
import dev.annoop.runtime.JobException;
import dev.annoop.runtime.JobResult;
import dev.annoop.runtime.driver.JobDriver;
import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.internal.spi.row.RowWriter;
import dev.annoop.runtime.internal.spi.table.Services;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.NullWritable;
import org.assertj.core.api.ThrowableAssert;

/** A folder of tables, with the jobs and the tools that tests run on them in this process. */
final class Lake {
  final Path dir;
  Configuration conf = new Configuration();

  Lake(Path dir) {
    this.dir = dir;
  }

  String table(String name) {
    return "iceberg:" + dir.resolve(name);
  }

  JobResult run(JobSpec job, Object... arguments) {
    JobDriver driver = RowJobs.driver(job);
    driver.setConf(conf);
    return driver.execute(Stream.of(arguments).map(Object::toString).toArray(String[]::new));
  }

  static JobSpec loading(Class<?> row) {
    return RowJobs.copy(row, RowFormat.JSON, RowFormat.PARQUET);
  }

  static JobSpec copying(Class<?> row) {
    return RowJobs.copy(row, RowFormat.PARQUET, RowFormat.PARQUET);
  }

  /** Writes rows as a new file of JSON in a folder, and returns the folder. */
  Path land(String folder, Collection<?> rows) throws IOException {
    Path parent = Files.createDirectories(dir.resolve(folder));
    try (OutputStream out = Files.newOutputStream(parent.resolve(UUID.randomUUID() + ".json"));
        RowWriter json =
            Services.get()
                .format(RowFormat.JSON, conf)
                .writing(conf)
                .writer(
                    out,
                    new RowSpec(RowFormat.JSON, Object.class),
                    DataType.ofRow(rows.iterator().next().getClass()),
                    null,
                    Heap.ofThisProcess())) {
      for (Object row : rows) {
        json.write(row);
      }
    }
    return parent;
  }

  /** Gives the rows to a job that reads JSON. The last argument is its output. */
  JobResult load(JobSpec job, Collection<?> rows, Object... arguments) throws IOException {
    List<Object> all = new ArrayList<>(List.of(arguments));
    all.add(all.size() - 1, land("loads/" + UUID.randomUUID(), rows));
    return run(job, all.toArray());
  }

  synchronized <R> List<R> read(String location, Class<R> row, String... options) {
    List<Object> arguments = new ArrayList<>(List.of(options));
    Collections.addAll(
        arguments, "--threads=1", "--overwrite", "--allow-empty", location, dir.resolve("unused"));
    RowJobs.Keep.ROWS.clear();
    run(
        JobSpec.named("read")
            .inputRows(RowFormat.PARQUET, row)
            .mapper(RowJobs.Keep.class, NullWritable.class, NullWritable.class)
            .combineSmallFiles(),
        arguments.toArray());
    return RowJobs.Keep.ROWS.stream().map(row::cast).toList();
  }

  /** The message of a run that must be refused. */
  static String refusal(ThrowableAssert.ThrowingCallable run) {
    JobException thrown = catchThrowableOfType(JobException.class, run);
    assertThat(thrown).as("a refusal").isNotNull();
    assertThat(thrown.isRefusal()).as(thrown.getMessage()).isTrue();
    return thrown.getMessage();
  }

  /** The relative paths of a folder's files, without checksums. */
  List<String> files(String folder) throws IOException {
    try (Stream<Path> all = Files.walk(dir.resolve(folder))) {
      return all.filter(Files::isRegularFile)
          .map(file -> dir.resolve(folder).relativize(file).toString())
          .filter(file -> !file.endsWith(".crc"))
          .sorted()
          .toList();
    }
  }

  /** A table's latest metadata. */
  JsonNode metadata(String name) throws IOException {
    Path folder = dir.resolve(name + "/metadata");
    return new ObjectMapper()
        .readTree(
            folder
                .resolve(
                    "v"
                        + Files.readString(folder.resolve("version-hint.text")).trim()
                        + ".metadata.json")
                .toFile());
  }
}
