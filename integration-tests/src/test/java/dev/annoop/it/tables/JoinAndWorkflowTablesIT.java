package dev.annoop.it.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.annoop.CombineSmallFiles;
import dev.annoop.InputRows;
import dev.annoop.MapReduceJob;
import dev.annoop.OutputRows;
import dev.annoop.PartitionBy;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.Step;
import dev.annoop.Workflow;
import dev.annoop.harness.DuckDb;
import dev.annoop.harness.RowJobs;
import dev.annoop.harness.TextFiles;
import dev.annoop.runtime.Flow;
import dev.annoop.runtime.JobResult;
import dev.annoop.runtime.JoinReducer;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tables that jobs of several inputs and workflows keep, as DuckDB reads them. */
class JoinAndWorkflowTablesIT {
  @TempDir Path dir;

  @Row
  record Hit(int day, String user, long id) {}

  @Row
  record User(String user, String country) {}

  @CombineSmallFiles
  @InputRows(RowFormat.CSV)
  @OutputRows(RowFormat.PARQUET)
  @PartitionBy("day")
  @MapReduceJob(mappers = {Locate.UsersMapper.class, Locate.HitsMapper.class})
  static class Locate {
    static class UsersMapper extends Mapper<NullWritable, User, String, String> {
      @Override
      protected void map(NullWritable none, User user, Context context)
          throws IOException, InterruptedException {
        context.write(user.user(), user.country());
      }
    }

    static class HitsMapper extends Mapper<NullWritable, Hit, String, Hit> {
      @Override
      protected void map(NullWritable none, Hit hit, Context context)
          throws IOException, InterruptedException {
        context.write(hit.user(), hit);
      }
    }

    static class Join extends JoinReducer<String, String, Hit, NullWritable, Hit> {
      @Override
      protected void join(String user, List<String> countries, Iterable<Hit> hits, Context context)
          throws IOException, InterruptedException {
        for (Hit hit : hits) {
          context.write(
              NullWritable.get(), new Hit(hit.day(), String.join("", countries), hit.id()));
        }
      }
    }
  }

  @MapReduceJob(reducers = 0)
  @InputRows(RowFormat.CSV)
  @CombineSmallFiles
  static class ReadHitsMapper extends Mapper<NullWritable, Hit, NullWritable, Hit> {}

  @MapReduceJob(reducers = 0)
  @Step
  @OutputRows(RowFormat.PARQUET)
  @PartitionBy("day")
  static class FileHitsMapper extends Mapper<NullWritable, Hit, NullWritable, Hit> {}

  @Workflow
  static class IngestHits {
    void run(Flow flow) {
      flow.finish(new FileHitsDriver(), flow.run(new ReadHitsDriver(), flow.input()));
    }
  }

  private List<String> table(String name) throws SQLException {
    try (DuckDb duck = new DuckDb()) {
      return duck.run(
          "SELECT day || ',' || user || ',' || id FROM read_parquet('"
              + dir.resolve(name)
              + "/day=*/*.parquet') ORDER BY id");
    }
  }

  private void land(String file, String rows) throws IOException {
    TextFiles.write(dir.resolve(file), "day,user,id\n" + rows);
  }

  @Test
  void aJoinReadsItsHeldSideWholeAndTakesAConditionForEachInput() throws Exception {
    TextFiles.write(dir.resolve("users"), "user,country\nann,DE\nbob,FR\n");
    String[] arguments = {
      "--only-new",
      "--where",
      "hits.id != 3",
      "--users",
      dir + "/users",
      "--hits",
      dir + "/in",
      dir + "/table"
    };
    land("in/a", "1,ann,1\n");
    new LocateDriver().execute(arguments);
    land("in/b", "1,bob,2\n2,ann,3\n");
    new LocateDriver().execute(arguments);

    assertThat(new LocateDriver().execute(arguments).jobId()).isEmpty();
    assertThat(table("table")).containsExactly("1,DE,1", "1,FR,2");
    arguments[2] = "id != 3";
    assertThatThrownBy(() -> new LocateDriver().execute(arguments))
        .hasMessageContaining("the input's name before the field");
  }

  @Test
  void aWorkflowTakesEachFileOnce() throws Exception {
    String[] paths = {dir + "/in", dir + "/table"};
    land("in/a", "1,ann,1\n1,ann,0\n");
    new IngestHitsDriver().withOnlyNew(true).withWhere("id > 0").execute(paths);
    land("in/b", "1,bob,2\n");
    new IngestHitsDriver().withOnlyNew(true).execute(paths);
    JobResult idle = new IngestHitsDriver().withOnlyNew(true).execute(paths);

    assertThat(idle.jobId()).isEmpty();
    assertThat(idle.summary()).contains("nothing new");
    assertThat(idle.output().getName()).isEqualTo("table");
    assertThat(table("table")).containsExactly("1,ann,1", "1,bob,2");
    assertThatThrownBy(
            () -> new IngestHitsDriver().withAppend(true).withWhere("colour = red").execute(paths))
        .hasMessageContaining("names no field");
  }

  @Row
  record Wider(int day, String user, long id, List<String> tags) {}

  @Row
  record Clashing(int day, String user, String id) {}

  @Row
  record Narrow(int day, String user) {}

  @ParameterizedTest
  @EnumSource(names = {"PARQUET", "AVRO", "ORC", "JSON"})
  void aColumnMayBeAddedButNotChangeItsType(RowFormat format) throws IOException {
    TextFiles.write(
        dir.resolve("in"), "{\"day\": 1, \"user\": \"ann\", \"id\": 1, \"tags\": []}\n");
    Consumer<Class<?>> append =
        row ->
            RowJobs.driver(RowJobs.copy(row, RowFormat.JSON, format))
                .execute("--append", dir + "/in", dir + "/table");
    append.accept(Hit.class);
    append.accept(Wider.class);
    append.accept(Wider.class);

    assertThatThrownBy(() -> append.accept(Clashing.class))
        .hasMessageContaining("the column id is");
    assertThat(RowJobs.read(dir.resolve("table"), format, Hit.class)).hasSize(3);

    append.accept(Narrow.class);
    assertThatThrownBy(() -> append.accept(Clashing.class))
        .hasMessageContaining("the column id is");
  }
}
