package dev.annoop.tests.input;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.annoop.CacheFile;
import dev.annoop.CombineSmallFiles;
import dev.annoop.InputFiles;
import dev.annoop.InputRows;
import dev.annoop.MapReduceJob;
import dev.annoop.Param;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.SortValues;
import dev.annoop.TotalOrder;
import dev.annoop.WholeFile;
import dev.annoop.harness.DuckDb;
import dev.annoop.harness.TextFiles;
import dev.annoop.runtime.JobException;
import dev.annoop.runtime.JobResult;
import dev.annoop.runtime.JoinReducer;
import dev.annoop.testing.JobTester;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs with several inputs, and side files of rows. */
class JoinTest {
  @TempDir Path dir;

  @Row
  record Owner(Long id, String name) {}

  @Row
  record Pet(Long id, int age) {}

  @InputRows(RowFormat.CSV)
  static class OwnersMapper extends Mapper<NullWritable, Owner, Long, Owner> {
    @Param String title = "";

    @Override
    protected void map(NullWritable none, Owner owner, Context context)
        throws IOException, InterruptedException {
      context.write(owner.id(), new Owner(owner.id(), title + owner.name()));
    }
  }

  @InputRows(RowFormat.JSON)
  @InputFiles(include = "*.json")
  @CombineSmallFiles
  static class PetsMapper extends Mapper<NullWritable, Pet, Long, Pet> {
    @Override
    protected void map(NullWritable none, Pet pet, Context context)
        throws IOException, InterruptedException {
      context.write(pet.id(), pet);
    }
  }

  @TotalOrder
  @SortValues("age desc")
  @MapReduceJob(mappers = {OwnersMapper.class, PetsMapper.class})
  static class PairsReducer extends JoinReducer<Long, Owner, Pet, Long, String> {
    @Param boolean outer;

    @Override
    protected void join(Long id, List<Owner> owners, Iterable<Pet> pets, Context context)
        throws IOException, InterruptedException {
      boolean any = false;
      for (Pet pet : pets) {
        any = true;
        for (Owner owner : owners) {
          context.write(id, owner.name() + "\t" + pet.age());
        }
        if (owners.isEmpty() && outer) {
          context.write(id, "null\t" + pet.age());
        }
      }
      for (Owner owner : any || !outer ? List.<Owner>of() : owners) {
        context.write(id, owner.name() + "\tnull");
      }
    }
  }

  private static String owners(Random random, int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> random.nextInt(400) + ",o" + i + "\n")
        .collect(joining("", "id,name\n", ""));
  }

  private static String pets(Random random, int count) {
    return IntStream.range(0, count)
        .mapToObj(
            i ->
                "{\"id\":%d,\"age\":%d}\n".formatted(100 + random.nextInt(400), random.nextInt(30)))
        .collect(joining());
  }

  @ParameterizedTest
  @CsvSource({"500,2000,INNER", "500,2000,FULL", "0,300,FULL", "300,0,FULL", "0,300,INNER"})
  void joinsEqualDuckDbs(int owners, int pets, String kind) throws Exception {
    Random random = new Random(owners + pets);
    TextFiles.write(dir.resolve("owners.csv"), owners(random, owners));
    TextFiles.write(dir.resolve("pets/a.json"), pets(random, pets / 2));
    TextFiles.write(dir.resolve("pets/b.json"), pets(random, pets / 2));
    TextFiles.write(dir.resolve("pets/notes.txt"), "not JSON");
    JobResult result =
        new PairsDriver()
            .withOwners(dir + "/owners.csv")
            .withPets(dir + "/pets")
            .withOuter(kind.equals("FULL"))
            .withReducers(3)
            .execute(dir + "/out");
    List<String> parts = TextFiles.parts(dir.resolve("out"));
    List<String> lines = parts.stream().flatMap(String::lines).toList();
    try (DuckDb duck = new DuckDb()) {
      List<String> expected =
          duck.run(
              """
              SELECT id, name, age
              FROM read_csv('%1$s/owners.csv', header = true, columns = {id: long, name: text})
              %2$s JOIN read_json('%1$s/pets/*.json', columns = {id: long, age: int})
              USING (id) ORDER BY id, age DESC\
              """
                  .formatted(dir, kind));
      assertThat(lines.stream().sorted().toList()).isEqualTo(expected.stream().sorted().toList());
      assertThat(withoutNames(lines)).isEqualTo(withoutNames(expected));
    }
    assertThat(result.summary()).contains("owners: 1 file", "pets: 2 files");
    if (kind.equals("FULL")) {
      assertThat(parts).allMatch(part -> part.lines().count() > lines.size() / 6);
    }
  }

  private static List<String> withoutNames(List<String> lines) {
    return lines.stream().map(line -> line.replaceFirst("\t.*\t", " ")).toList();
  }

  @Test
  void eachInputHasItsFieldsAndSkipsTowardsOneLimit() {
    JobTester tester =
        JobTester.of(new PairsDriver().withTitle("Dr "))
            .input("owners")
            .file("a", "id,name\n1,x\none,y\n")
            .input("pets")
            .rows("a.json", List.of(new Pet(1L, 3)))
            .file("b.json", "{\"id\":1,\"age\":5}\n{\"id\":1}\n");
    assertThatThrownBy(tester.options("--skip-bad-records=1")::run)
        .hasMessageContaining("--skip-bad-records 1");
    JobTester.Run run =
        JobTester.of(new PairsDriver().withTitle("Dr ").withSkipBadRecords(2))
            .input("owners")
            .file("a", "id,name\n1,x\none,y\n")
            .input("pets")
            .file("b.json", "{\"id\":1,\"age\":3}\n{\"id\":1,\"age\":5}\n{\"id\":1}\n")
            .run();
    assertThat(run.lines()).containsExactly("1\tDr x\t5", "1\tDr x\t3");
    assertThat(run.sideLines("skipped")).hasSize(2);
  }

  @Test
  void mistakesInTheArgumentsAreRefused() throws IOException {
    String file = TextFiles.write(dir.resolve("a.json"), "").toString();
    String out = dir + "/out";
    Map.of(
            List.of("--owners", file, out), "Missing required option --pets",
            List.of("--owners", file, "--pets", file, file, out), "only OUTPUT",
            List.of("--owners", file, "--pets", dir + "/gone", out), "does not exist",
            List.of("--owners", file, "--pets", file, "--reducers=0", out), "at least one reducer")
        .forEach(
            (arguments, message) ->
                assertThatThrownBy(
                        () -> new PairsDriver().execute(arguments.toArray(String[]::new)))
                    .hasMessageContaining(message)
                    .matches(e -> ((JobException) e).isRefusal()));
  }

  static class RightMapper extends Mapper<Object, Text, Text, Text> {
    @Override
    protected void map(Object offset, Text line, Context context)
        throws IOException, InterruptedException {
      context.write(new Text(line.toString().substring(0, 1)), line);
    }
  }

  static class LinesMapper extends RightMapper {}

  @SortValues
  @MapReduceJob(mappers = {LinesMapper.class, RightMapper.class})
  static class SameTypesReducer extends JoinReducer<Text, Text, Text, Text, String> {
    @Override
    protected void join(Text key, List<Text> lines, Iterable<Text> right, Context context)
        throws IOException, InterruptedException {
      List<Text> kept = new ArrayList<>();
      right.forEach(kept::add);
      context.write(key, lines + " " + kept);
    }
  }

  @Test
  void writablesOfOneClassKeepTheirSides() {
    assertThat(
            JobTester.of(new SameTypesDriver())
                .input("lines")
                .file("a", "az\nb1\naa\n")
                .input("right")
                .file("a", "c1\naccc\nab\nad\n")
                .run()
                .lines())
        .containsExactly("a\t[az, aa] [ab, accc, ad]", "b\t[b1] []", "c\t[] [c1]");
  }

  static class ThirdMapper extends RightMapper {
    @Override
    protected void cleanup(Context context) throws IOException, InterruptedException {
      context.write(new Text("task"), new Text(context.getTaskAttemptID().getTaskID().toString()));
    }
  }

  @WholeFile
  static class WholeMapper extends Mapper<NullWritable, Text, Text, Text> {
    @Override
    protected void map(NullWritable none, Text text, Context context)
        throws IOException, InterruptedException {
      context.write(new Text("task"), new Text(context.getTaskAttemptID().getTaskID().toString()));
    }
  }

  @CombineSmallFiles
  @MapReduceJob(mappers = {RightMapper.class, ThirdMapper.class, WholeMapper.class})
  static class UnionReducer extends Reducer<Text, Text, Text, Integer> {
    @Override
    protected void reduce(Text key, Iterable<Text> values, Context context)
        throws IOException, InterruptedException {
      Set<String> distinct = new HashSet<>();
      values.forEach(value -> distinct.add(value.toString()));
      context.write(key, distinct.size());
    }
  }

  @Test
  void manyMappersFeedAPlainReducerAndEachFileHasAnIdOfItsOwn() {
    assertThat(
            JobTester.of(new UnionDriver())
                .input("right")
                .file("a", "x1")
                .input("third")
                .file("a", "x2")
                .file("b", "y")
                .input("whole")
                .file("a", "1\n2")
                .file("b", "")
                .run()
                .lines())
        .containsExactly("task\t4", "x\t2", "y\t1");
  }

  @InputRows(RowFormat.JSON)
  static class NamedPetsMapper extends Mapper<NullWritable, Pet, String, Integer> {
    @CacheFile(format = RowFormat.CSV, key = "id")
    Map<Long, Owner> owners;

    @CacheFile(format = RowFormat.JSON, required = false)
    List<Pet> extra = List.of();

    @Override
    protected void map(NullWritable none, Pet pet, Context context)
        throws IOException, InterruptedException {
      Owner owner = owners.get(pet.id());
      context.write(owner == null ? owners.keySet() + " " + extra : owner.name(), pet.age());
    }
  }

  @MapReduceJob(mapper = NamedPetsMapper.class, reducers = 0)
  interface MapSide {}

  private static JobTester mapSide() {
    return JobTester.of(new MapSideDriver().withThreads(2))
        .rows("a", List.of(new Pet(2L, 7)))
        .rows("b", List.of(new Pet(3L, 1)));
  }

  @Test
  void aSideFileOfRowsServesEveryWorker() {
    assertThat(
            mapSide()
                .sideFile("owners", "\uFEFFAll owners\r\nName;ID\r\nsecond;2\r\n\r\nfirst;1\r\n")
                .sideFile("extra", "[{\"id\":8,\"age\":9}]")
                .run()
                .lines())
        .containsExactlyInAnyOrder("second\t7", "[2, 1] [Pet[id=8, age=9]]\t1");
  }

  @Test
  void aBadSideFileOfRowsIsRefused() {
    assertThatThrownBy(mapSide().sideFile("owners", "id,name\n1,a\n1,b\n")::run)
        .hasMessageContainingAll("--owners", "two rows have the id '1'");
    assertThatThrownBy(mapSide().sideFile("owners", "id,name\n1,a\nx,b\n")::run)
        .hasMessageContainingAll("--owners", "line 3", "'x'")
        .matches(e -> ((JobException) e).isRefusal());
  }

  @Test
  void aSideFileMayBeAPartitionedFolder() throws IOException {
    TextFiles.write(dir.resolve("owners/id=2/part-0.csv"), "name\nsecond\n");
    TextFiles.write(dir.resolve("owners/id=3/part-0.csv"), "name\nthird\n");
    assertThat(mapSide().options("--owners", dir + "/owners").run().lines())
        .containsExactlyInAnyOrder("second\t7", "third\t1");
    assertThat(mapSide().options("--owners", dir + "/owners/id=2/part-0.csv").run().lines())
        .containsExactlyInAnyOrder("second\t7", "[2] []\t1");
  }

  static class LegacyMapper extends Mapper<Long, String, String, String> {
    @CacheFile(format = RowFormat.CSV, charset = "windows-1252")
    List<Owner> owners;

    @CacheFile(charset = "UTF-16")
    String title;

    @Param LocalDate day;
    @Param Instant since;
    @Param BigDecimal rate;

    @Override
    protected void map(Long offset, String line, Context context)
        throws IOException, InterruptedException {
      context.write(line, List.of(owners.get(0).name(), title, day, since, rate).toString());
    }
  }

  @MapReduceJob(mapper = LegacyMapper.class, reducers = 0)
  interface Legacy {}

  @Test
  void sideFilesHaveCharsetsOfTheirOwnAndParametersMayBeDates() {
    JobTester tester =
        JobTester.of(new LegacyDriver().withDay(LocalDate.of(2027, 1, 2)))
            .options("--since=2027-01-02T03:04:05Z", "--rate=1.10")
            .file("in", "Größe")
            .sideFile(
                "owners", "a.csv", "id;name\n1;Müller\n".getBytes(Charset.forName("windows-1252")))
            .sideFile("title", "title", "Zoë".getBytes(StandardCharsets.UTF_16));

    assertThat(tester.run().lines())
        .containsExactly("Größe\t[Müller, Zoë, 2027-01-02, 2027-01-02T03:04:05Z, 1.10]");
    assertThatThrownBy(tester.options("--day=2027-02-30")::run)
        .hasMessageContainingAll("--day", "2027-02-30");
  }
}
