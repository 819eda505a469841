package dev.annoop.tests.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.annoop.InputRows;
import dev.annoop.MapReduceJob;
import dev.annoop.OutputRows;
import dev.annoop.Param;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.TotalOrder;
import dev.annoop.Workflow;
import dev.annoop.aggregate.Aggregate;
import dev.annoop.aggregate.Sum;
import dev.annoop.runtime.Flow;
import dev.annoop.runtime.JobException;
import dev.annoop.runtime.JobResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.output.MultipleOutputs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs and workflows on a source and a sink that know nothing of folders. */
class ConnectorTest {
  @TempDir Path dir;

  @Row
  record Entry(String account, long amount) {}

  @Row
  record Balance(String account, @Sum("amount") long amount) {}

  @MapReduceJob
  @InputRows(RowFormat.CSV)
  @OutputRows(RowFormat.CSV)
  static class CopyEntriesMapper extends Mapper<NullWritable, Entry, NullWritable, Entry> {
    @Param long failAt = -1;

    /** A command line, which a task runs before it writes its first row. */
    @Param String meanwhile = "";

    @Override
    protected void map(NullWritable none, Entry entry, Context context)
        throws IOException, InterruptedException {
      if (!meanwhile.isEmpty()) {
        new CopyEntriesDriver().execute(meanwhile.split(" ", -1));
      }
      if (entry.amount() == failAt) {
        throw new IOException("Told to fail");
      }
      context.write(none, entry);
    }
  }

  @MapReduceJob
  @InputRows(RowFormat.CSV)
  @OutputRows(RowFormat.CSV)
  @Aggregate(Balance.class)
  @TotalOrder(by = "amount desc")
  static class RankAccountsMapper extends Mapper<NullWritable, Entry, NullWritable, Entry> {}

  @MapReduceJob
  static class CopyLinesMapper extends Mapper<LongWritable, Text, LongWritable, Text> {}

  @MapReduceJob
  @InputRows(RowFormat.CSV)
  @OutputRows(RowFormat.CSV)
  static class ScatterEntriesMapper extends Mapper<NullWritable, Entry, NullWritable, Entry> {
    @Override
    protected void map(NullWritable none, Entry entry, Context context)
        throws IOException, InterruptedException {
      new MultipleOutputs<>(context).write(none, entry, entry.account() + "/part");
    }
  }

  @Workflow
  static class CopyTwice {
    void run(Flow flow) {
      flow.finish(new CopyEntriesDriver(), flow.run(new CopyEntriesDriver(), flow.input()));
    }
  }

  private String ledger(String name) {
    return "ledger:" + dir.resolve(name);
  }

  private String land(String name, String... entries) throws IOException {
    Path landing = Files.createDirectories(dir.resolve("landing"));
    Files.writeString(landing.resolve(name), "account,amount\n" + String.join("\n", entries));
    return landing.toString();
  }

  private List<String> entriesOf(String name) throws IOException {
    return Ledger.load(ledger(name)).rows().stream()
        .map(row -> row.get("account") + "," + row.get("amount"))
        .toList();
  }

  private List<String> entriesIn(Path folder) throws IOException {
    List<String> entries = new ArrayList<>();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file :
          files.filter(each -> each.getFileName().toString().startsWith("part-")).toList()) {
        Files.readAllLines(file).stream().skip(1).forEach(entries::add);
      }
    }
    return entries;
  }

  private static JobResult copy(String... arguments) {
    return new CopyEntriesDriver().execute(arguments);
  }

  @Test
  void aSinkGetsEachLandedFileOnce() throws IOException {
    String landing = land("1.csv", "a,1", "b,2");
    land("2.csv", "c,3");
    assertThat(copy("--only-new", landing, ledger("all")).output()).hasToString(ledger("all"));
    land("3.csv", "d,4");
    assertThatThrownBy(() -> copy("--only-new", "--fail-at=4", landing, ledger("all")))
        .hasMessageContaining("Told to fail");
    assertThat(entriesOf("all")).containsExactlyInAnyOrder("a,1", "b,2", "c,3");

    assertThat(copy("--only-new", landing, ledger("all")).recordsRead()).isEqualTo(1);
    Path moved = Files.move(Path.of(landing), dir.resolve("moved"));
    assertThat(copy("--only-new", moved.toString(), ledger("all")).summary())
        .contains("nothing new", "3 of them under another name");
    assertThat(copy("--only-new", moved.toString(), ledger("all")).summary())
        .doesNotContain("another name");
    assertThat(entriesOf("all")).containsExactlyInAnyOrder("a,1", "b,2", "c,3", "d,4");
  }

  @Test
  void aFolderFollowsASourceByItsPosition() throws IOException {
    Path table = dir.resolve("table");
    String landing = land("1.csv", "a,1", "b,2", "c,3");
    copy("--only-new", landing, ledger("all"));
    assertThat(copy("--only-new", ledger("all"), table.toString()).recordsRead()).isEqualTo(3);
    assertThat(copy("--only-new", ledger("all"), table.toString()).summary())
        .contains("nothing new");
    land("2.csv", "d,4");
    copy("--only-new", landing, ledger("all"));

    assertThat(copy("--only-new", ledger("all"), table.toString()).recordsRead()).isEqualTo(1);
    assertThat(entriesIn(table)).containsExactlyInAnyOrder("a,1", "b,2", "c,3", "d,4");
    assertThat(copy("--only-new", "--overwrite", ledger("all"), table.toString()).recordsRead())
        .isEqualTo(4);
    assertThat(entriesIn(table)).hasSize(4);
  }

  @Test
  void ofTwoRunsThatTakeTheSameRowsOneCommits() throws IOException {
    copy(land("1.csv", "a,1"), ledger("all"));
    String other = String.join(" ", "--only-new", ledger("all"), ledger("copy"));

    assertThatThrownBy(
            () -> copy("--only-new", "--meanwhile=" + other, ledger("all"), ledger("copy")))
        .hasMessageContaining("Another run has added");
    assertThat(entriesOf("copy")).containsExactly("a,1");
  }

  @Test
  void aWorkflowFollowsASourceIntoASink() throws IOException {
    String landing = land("1.csv", "a,1", "b,2", "c,3");
    String[] follow = {"--only-new", "--where=amount > 1", ledger("all"), ledger("large")};
    copy("--only-new", landing, ledger("all"));
    new CopyTwiceDriver().execute(follow);
    land("2.csv", "d,4", "e,0");
    copy("--only-new", landing, ledger("all"));

    assertThat(new CopyTwiceDriver().execute(follow).recordsRead()).isEqualTo(1);
    assertThat(new CopyTwiceDriver().execute(follow).summary()).contains("nothing new");
    assertThat(entriesOf("large")).containsExactlyInAnyOrder("b,2", "c,3", "d,4");
  }

  @Test
  void aWorkflowWithNothingNewLogsWhereItsFilesHaveMoved() throws IOException {
    String landing = land("1.csv", "a,1");
    List<String> outputs = List.of(ledger("all"), dir.resolve("table").toString());
    outputs.forEach(output -> new CopyTwiceDriver().execute("--only-new", landing, output));
    String moved = Files.move(Path.of(landing), dir.resolve("moved")).toString();

    for (String output : outputs) {
      assertThat(new CopyTwiceDriver().execute("--only-new", moved, output).summary())
          .contains("under another name");
      assertThat(new CopyTwiceDriver().execute("--only-new", moved, output).summary())
          .contains("nothing new")
          .doesNotContain("another name");
    }
  }

  @Test
  void ofTwoRunsThatCreateASinkOneCommits() throws IOException {
    String landing = land("1.csv", "a,1");

    assertThatThrownBy(
            () -> copy("--meanwhile=" + landing + " " + ledger("all"), landing, ledger("all")))
        .hasMessageContaining("Another run has published");
    assertThat(entriesOf("all")).containsExactly("a,1");
  }

  @Test
  void aFailureNamesALocationThatIsNoPath() throws IOException {
    copy(land("1.csv", "a,1"), ledger("all"));
    String relative = "ledger:" + Path.of("").toAbsolutePath().relativize(dir.resolve("all"));

    assertThatThrownBy(() -> copy("--fail-at=1", relative, ledger("copy")))
        .isInstanceOf(JobException.class)
        .hasMessageContainingAll(relative + ", row 1", "Told to fail");
  }

  @Test
  void aResultIsSampledAndSortedOnItsWayToASink() throws IOException {
    copy(land("1.csv", "a,1", "b,5", "c,3", "a,9", "d,4"), ledger("all"));

    new RankAccountsDriver().execute("--reducers=2", ledger("all"), ledger("ranks"));

    assertThat(entriesOf("ranks")).containsExactly("a,10", "b,5", "d,4", "c,3");
  }

  @Test
  void aSinkWithRowsIsReplacedOnlyWhenAsked() throws IOException {
    String landing = land("1.csv", "a,1");
    copy(landing, ledger("all"));
    land("1.csv", "b,2");

    assertThatThrownBy(() -> copy(landing, ledger("all"))).hasMessageContaining("has rows already");
    assertThatThrownBy(() -> copy("--overwrite", ledger("none"), ledger("all")))
        .hasMessageContaining("--allow-empty");
    assertThat(copy("--skip-if-done", landing, ledger("all")).summary()).contains("is complete");
    assertThat(entriesOf("all")).containsExactly("a,1");
    copy("--overwrite", "--report=" + dir.resolve("report.json"), landing, ledger("all"));
    assertThat(entriesOf("all")).containsExactly("b,2");
    assertThat(dir.resolve("report.json")).content().contains("\"path\":\"" + ledger("all"));
  }

  @Test
  void whatAConnectorCannotDoIsRefused() throws IOException {
    String landing = land("1.csv", "a,1");
    String out = dir.resolve("out").toString();

    assertThatThrownBy(() -> new CopyLinesDriver().execute(ledger("all"), out))
        .hasMessageContaining("needs @InputRows");
    assertThatThrownBy(() -> new CopyLinesDriver().execute(landing, ledger("all")))
        .hasMessageContaining("needs @OutputRows");
    assertThatThrownBy(() -> copy(ledger("all"), landing, out))
        .hasMessageContaining("another kind");
    assertThatThrownBy(() -> copy("--skip-bad-records=1", landing, ledger("all")))
        .hasMessageContaining("no place for side outputs");
    assertThatThrownBy(() -> copy("--only-new", ledger("all"), ledger("all")))
        .hasMessageContaining("its own rows");
    assertThatThrownBy(() -> new ScatterEntriesDriver().execute(landing, ledger("all")))
        .hasMessageContaining("MultipleOutputs writes files");
    assertThat(dir.toFile().list()).containsExactly("landing");
  }
}
