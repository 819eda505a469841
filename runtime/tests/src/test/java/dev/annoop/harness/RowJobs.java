package dev.annoop.harness;

import dev.annoop.RowFormat;
import dev.annoop.runtime.driver.JobDriver;
import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.testing.JobTester;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

/** Jobs that only read, or only write, rows of any class. */
public final class RowJobs {
  private RowJobs() {}

  public static JobDriver driver(JobSpec spec) {
    return new JobDriver() {
      @Override
      public JobSpec define() {
        return spec;
      }
    };
  }

  public static JobSpec copy(Class<?> row, RowFormat from, RowFormat to) {
    return JobSpec.named("copy")
        .mapper(Mapper.class, NullWritable.class, row)
        .combineSmallFiles()
        .inputRows(from, row)
        .outputRows(to, row);
  }

  /** Keeps what it is given, for the test. */
  public static class Keep extends Mapper<Object, Object, NullWritable, NullWritable> {
    public static final List<Object> ROWS = Collections.synchronizedList(new ArrayList<>());

    @Override
    protected void map(Object none, Object row, Context context) {
      ROWS.add(row);
    }
  }

  public static <R> List<R> read(Path input, RowFormat format, Class<R> row, String... options)
      throws IOException {
    return read(input, JobSpec.named("read").inputRows(format, row), options).stream()
        .map(row::cast)
        .toList();
  }

  public static List<Object> read(Path input, JobSpec reading, String... options)
      throws IOException {
    Path output = Files.createTempDirectory("rows");
    Keep.ROWS.clear();
    try {
      driver(reading.mapper(Keep.class, NullWritable.class, NullWritable.class).combineSmallFiles())
          .execute(
              Stream.concat(
                      Stream.of(options),
                      Stream.of("--threads=1", "--overwrite", input.toString(), output.toString()))
                  .toArray(String[]::new));
      return List.copyOf(Keep.ROWS);
    } finally {
      FileUtil.fullyDelete(output.toFile());
    }
  }

  /** Emits the test's records, whatever its input is. */
  public static class Emit extends Mapper<Object, Object, Object, Object> {
    static List<?> keys;
    static List<?> values;

    @Override
    protected void map(Object offset, Object line, Context context)
        throws IOException, InterruptedException {
      for (int i = 0; i < values.size(); i++) {
        context.write(keys.get(i), values.get(i));
      }
    }
  }

  public static JobSpec emitting(Class<?> key, List<?> keys, Class<?> value, List<?> values) {
    Emit.keys = keys;
    Emit.values = values;
    return JobSpec.named("emit").mapper(Emit.class, key, value);
  }

  /** Returns the part file. */
  public static Path write(Path folder, RowFormat format, List<?> rows, String... options)
      throws IOException {
    Class<?> row = rows.get(0).getClass();
    JobTester.Run run =
        JobTester.of(
                driver(
                    emitting(
                            NullWritable.class,
                            Collections.nCopies(rows.size(), NullWritable.get()),
                            row,
                            rows)
                        .outputRows(format, row)))
            .file("a", "once")
            .options(options)
            .run();
    String name = run.files().get(0);
    return Files.write(Files.createDirectories(folder).resolve(name), run.bytes(name));
  }
}
