package dev.annoop.tests.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.annoop.runtime.driver.JobDriver;
import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.runtime.fields.Option;
import dev.annoop.runtime.fields.SideFile;
import dev.annoop.tests.JobTest;
import dev.annoop.tests.OtherFileSystem;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

public class FieldsTest extends JobTest {
  public enum Mode {
    FAST,
    VERY_SLOW
  }

  /** Emits, from setup, the value that it was given. */
  static class Holder extends Echo {
    Object value = "unset";

    @Override
    protected void setup(Context context) throws IOException, InterruptedException {
      super.map(null, new Text(show(value)), context);
    }

    @Override
    protected void map(Object key, Text line, Context context) {}

    private static String show(Object value) throws IOException {
      Path path =
          value instanceof File file ? file.toPath() : value instanceof Path given ? given : null;
      if (path != null) {
        return Files.readString(Files.isDirectory(path) ? path.resolve("sub/inside.txt") : path);
      }
      return value instanceof byte[] bytes ? Arrays.toString(bytes) : value.toString();
    }
  }

  abstract static class HolderDriver extends JobDriver {
    abstract List<Option<?>> options();

    @Override
    public JobSpec define() {
      JobSpec spec =
          job(Holder.class).combineSmallFiles().description("Holds 100% of ${user.name}.");
      options()
          .forEach(
              option -> spec.field(Holder.class, option, (holder, value) -> holder.value = value));
      return spec;
    }
  }

  static class Params extends HolderDriver {
    @Override
    List<Option<?>> options() {
      return List.of(
          Option.param("text", String.class).describedAs("Any 100% text."),
          Option.param("int", int.class),
          Option.param("byte", Byte.class),
          Option.param("short", short.class),
          Option.param("long", long.class),
          Option.param("float", float.class),
          Option.param("double", Double.class),
          Option.param("char", char.class),
          Option.param("flag", boolean.class),
          Option.param("mode", Mode.class),
          Option.param("regex", Pattern.class));
    }
  }

  public static class SideFiles extends HolderDriver {
    @Override
    List<Option<?>> options() {
      return List.of(
          Option.cacheFile("path", SideFile.PATH),
          Option.cacheFile("file", SideFile.FILE),
          Option.cacheFile("bytes", SideFile.BYTES),
          Option.cacheFile("string", SideFile.STRING),
          Option.cacheFile("list", SideFile.LIST),
          Option.cacheFile("set", SideFile.SET, "/no/such/default"),
          Option.cacheFile("map", SideFile.MAP),
          Option.cacheFile("properties", SideFile.PROPERTIES),
          Option.cacheFile("archive", SideFile.ARCHIVE_PATH));
    }
  }

  static class Required extends HolderDriver {
    @Override
    List<Option<?>> options() {
      return List.of(
          Option.param("size", int.class).required(),
          Option.cacheFile("table", SideFile.MAP, "/no/such/table").required());
    }
  }

  static class Everywhere extends JobDriver {
    static class Tag extends Reducer<Text, Text, Text, Text> {
      List<String> tags;

      @Override
      protected void reduce(Text key, Iterable<Text> values, Context context)
          throws IOException, InterruptedException {
        assertThatThrownBy(() -> tags.add("x")).isInstanceOf(UnsupportedOperationException.class);
        context.write(key, new Text(values.iterator().next() + tags.get(0)));
      }
    }

    static class Identify extends Mapper<Text, Text, Text, Text> {
      private static final Set<List<String>> LOADED =
          Collections.newSetFromMap(new IdentityHashMap<>());
      List<String> tags;

      @Override
      protected void map(Text key, Text value, Context context)
          throws IOException, InterruptedException {
        LOADED.add(tags);
        context.write(key, new Text(LOADED.size() + tags.get(0)));
      }
    }

    @Override
    public JobSpec define() {
      Option<List<String>> tags = Option.cacheFile("tags", SideFile.LIST);
      return pairs()
          .mapper(Identify.class, Text.class, Text.class)
          .combiner(Tag.class)
          .reducer(Tag.class, Text.class, Text.class)
          .combineSmallFiles()
          .totalOrder()
          .reducers(2)
          .field(Identify.class, tags, (mapper, value) -> mapper.tags = value)
          .field(Tag.class, tags, (reducer, value) -> reducer.tags = value);
    }
  }

  @BeforeEach
  void input() throws IOException {
    write("in/a", "a\n");
  }

  private String value(JobDriver driver, String... options) throws IOException {
    lines(driver, Stream.concat(Arrays.stream(options), Stream.of("@/in")).toArray(String[]::new));
    return output().substring(0, output().length() - 1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "${user.name}",
        "\t",
        "a{1,2}",
        "",
        " x ",
        "\0\u0001\r\n",
        "é😀<&>",
        "%0041",
        "@file",
        "'\"",
        "-1"
      })
  void textReachesTasksUnchanged(String text) throws IOException {
    assertThat(value(new Params(), "--text", text)).isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource({
    "int,-3,-3,1.5",
    "byte,127,127,128",
    "short,9,9,x",
    "long,9999999999,9999999999,''",
    "float,0.5,0.5,1e99",
    "double,1e3,1000.0,1d",
    "char,é,é,ab",
    "flag,false,false,no",
    "mode,very-slow,VERY_SLOW,slow",
    "mode,FAST,FAST,0",
    "regex,a+,a+,(("
  })
  void parametersAreParsedAndCheckedOnTheClient(
      String name, String typed, String expected, String bad) throws IOException {
    assertThat(value(new Params(), "--" + name + "=" + typed)).isEqualTo(expected);
    run(new Params(), "--" + name + "=" + bad, "@/in", "@/x").refused("--" + name);
  }

  @Test
  void aValueMayLookLikeAnOption() throws IOException {
    assertThat(value(new Params(), "--text=--help")).isEqualTo("--help");
    assertThat(value(new Params(), "--text", "--")).isEqualTo("--");
    assertThat(value(new Params(), "--text", "--unknown")).isEqualTo("--unknown");
    run(new Params(), "--text", "--overwrite", "@/in", "@/x").refused("--text");
  }

  static class RunsScript extends JobDriver {
    static class Script extends Echo {
      Path script;

      @Override
      protected void map(Object key, Text line, Context context)
          throws IOException, InterruptedException {
        super.map(
            key,
            new Text(new ProcessBuilder(script.toString()).start().getInputStream().readAllBytes()),
            context);
      }
    }

    @Override
    public JobSpec define() {
      return job(Script.class)
          .field(
              Script.class,
              Option.cacheFile("script", SideFile.PATH),
              (mapper, value) -> mapper.script = value);
    }
  }

  @Test
  void aScriptStaysExecutable() throws IOException {
    assertThat(write("hello", "#!/bin/sh\nprintf hello\n").toFile().setExecutable(true)).isTrue();
    assertThat(value(new RunsScript(), "--script", "@/hello")).isEqualTo("hello");
  }

  static class SharedValues extends JobDriver {
    static class Use extends Echo {
      static final Set<Object> TABLES = Collections.newSetFromMap(new IdentityHashMap<>());
      Map<String, String> table;
      byte[] bytes = {0};

      @Override
      protected void setup(Context context) {
        TABLES.add(table);
        bytes[0]++;
      }
    }

    @Override
    public JobSpec define() {
      return job(Use.class)
          .field(
              Use.class,
              Option.cacheFile("table", SideFile.MAP),
              (mapper, value) -> mapper.table = value)
          .field(
              Use.class,
              Option.cacheFile("bytes", SideFile.BYTES),
              (mapper, value) -> mapper.bytes = value);
    }
  }

  @Test
  void aSideFileIsParsedOnceForAllTasksWhichMayNotChangeIt() throws IOException {
    writeNamed("b", "c");
    write("table", "k\tv\n");
    assertThat(lines(new SharedValues(), "--threads=1", "--table", "@/table", "@/in")).hasSize(3);
    assertThat(SharedValues.Use.TABLES).containsExactly(Map.of("k", "v"));
    run(new SharedValues(), "--bytes", "@/table", "@/in", "@/x").failed("--bytes was changed");
  }

  @Test
  void anAbsentOptionLeavesTheFieldAndASwitchNeedsNoValue() throws IOException {
    assertThat(value(new Params())).isEqualTo("unset");
    assertThat(value(new SideFiles())).isEqualTo("unset");
    assertThat(value(new Params(), "--flag")).isEqualTo("true");
    run(new Params(), "--no-flag", "@/in", "@/x").refused("--flag=false");
  }

  @Test
  void whatIsRequiredOrNamedMustExist() {
    run(new Required(), "@/in", "@/out").refused("Missing required option --size");
    run(new Required(), "--size", "1", "@/in", "@/out")
        .refused("--table /no/such/table", "does not exist");
    run(new SideFiles(), "--set", "@/missing", "@/in", "@/out").refused("does not exist");
    run(new SideFiles(), "--path", "@/in", "@/in", "@/out").refused("is a folder");
  }

  @Test
  void helpComesFromTheFields() {
    assertThat(run(new Params(), "--help-all").succeeded().out())
        .contains(
            "Holds 100% of ${user.name}.",
            "--text=TEXT", "Any 100% text.", "--mode=fast|very-slow", "--max-split-size")
        .doesNotContain("--samples", "--delimiter");
    assertThat(run(new Required(), "-h").succeeded().out())
        .contains("Required.", "default: /no/such/table");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "list|[b=é\tx, a=1\t2\t3, b=é\tx]",
        "set|[b=é\tx, a=1\t2\t3]",
        "properties|{a=1\t2\t3, b=é\tx}"
      })
  void savedFormsGiveTheSameValue(String option, String expected) throws IOException {
    String messy = "b=é\tx\r\n\r\n  \r\na=1\t2\t3\rb=é\tx";
    write("bom", "\uFEFF" + messy);
    write("wide", messy.getBytes(StandardCharsets.UTF_16));
    write("zipped.GZ", gzip(utf8(messy)));
    assertThat(value(new SideFiles(), "--" + option, "@/bom")).isEqualTo(expected);
    assertThat(value(new SideFiles(), "--" + option, "@/zipped.GZ")).isEqualTo(expected);
    run(new SideFiles(), "--" + option, "@/wide", "@/in", "@/x")
        .refused(dir + "/wide", "--charset UTF-16");
    write("in/a", "");
    assertThat(value(new SideFiles(), "--" + option, "@/wide", "--charset", "UTF-16"))
        .isEqualTo(expected);
  }

  @Test
  void whatEditorsAndExportsAddIsDroppedOrNamed() throws IOException {
    write("spaces", "a  \n b\t\n");
    write("quoted", "\"a\"\t\"1\"\n\"b\"\t\"2\"\n");
    write("some-quotes", "\"a\"\t\"1\"\nb\t2\t\n");
    write("tabs", "a\t1\t\nb\t2\t\n");
    assertThat(value(new SideFiles(), "--set", "@/spaces")).isEqualTo("[a,  b]");
    assertThat(value(new SideFiles(), "--list", "@/spaces")).isEqualTo("[a  ,  b\t]");
    assertThat(value(new SideFiles(), "--map", "@/some-quotes")).isEqualTo("{\"a\"=\"1\", b=2\t}");
    run(new SideFiles(), "--map", "@/quoted", "@/in", "@/x").refused("in quotes");
    run(new SideFiles(), "--map", "@/tabs", "@/in", "@/x").refused("extra tab");
  }

  @Test
  void tablesNeedATabAndDistinctKeys() throws IOException {
    write("good", "\uFEFFb\t1\t2\r\n\na\t\n");
    write("no-tab", "a\t1\n\nb 2\n");
    write("twice", "a\t1\r\na\t1\r\n");
    assertThat(value(new SideFiles(), "--map", "@/good")).isEqualTo("{b=1\t2, a=}");
    run(new SideFiles(), "--map", "@/no-tab", "@/in", "@/x")
        .refused(dir + "/no-tab", "line 3", "no tab");
    run(new SideFiles(), "--map", "@/twice", "@/in", "@/x")
        .refused(dir + "/twice", "line 2", "'a'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a b,c.txt", "x#y%z:1", "pom.xml", "_hidden"})
  void anyNameIsShippedEvenOneThatTheWorkingFolderHas(String name) throws IOException {
    write(name, "A\r\n");
    assertThat(value(new SideFiles(), "--path", "@/" + name)).isEqualTo("A\r\n");
    assertThat(value(new SideFiles(), "--file", "other:@/" + name, OtherFileSystem.OPTION))
        .isEqualTo("A\r\n");
    assertThat(value(new SideFiles(), "--string", "@/" + name)).isEqualTo("A\n");
    assertThat(value(new SideFiles(), "--bytes", "@/" + name)).isEqualTo("[65, 13, 10]");
  }

  @Test
  void archivesAreUnpacked() throws Exception {
    try (ZipOutputStream zip =
        new ZipOutputStream(Files.newOutputStream(dir.resolve("my model.ZIP")))) {
      zip.putNextEntry(new ZipEntry("sub/inside.txt"));
      zip.write(utf8("zipped"));
    }
    write("sub/inside.txt", "tarred");
    assertThat(
            new ProcessBuilder("tar", "czf", "a.tar.gz", "sub")
                .directory(dir.toFile())
                .start()
                .waitFor())
        .isZero();
    write("broken.zip", "text");
    assertThat(value(new SideFiles(), "--archive", "@/my model.ZIP")).isEqualTo("zipped");
    assertThat(value(new SideFiles(), "--archive", "@/a.tar.gz")).isEqualTo("tarred");
    run(new SideFiles(), "--archive", "@/broken.zip", "@/in", "@/x").refused("broken.zip");
    run(new SideFiles(), "--archive", "@/in/a", "@/in", "@/x").refused(".zip");
  }

  @Test
  void twoJobsWithOneFileNameEachGetTheirOwn() throws IOException {
    write("1/dict", "one");
    write("2/dict", "two");
    capture(
            () -> {
              CompletableFuture<Integer> other =
                  CompletableFuture.supplyAsync(
                      () -> new SideFiles().run(args("--path", "@/1/dict", "@/in", "@/one")));
              return new SideFiles().run(args("--path", "@/2/dict", "@/in", "@/two")) + other.get();
            })
        .succeeded();
    assertThat(parts("one")).containsExactly("one\n");
    assertThat(parts("two")).containsExactly("two\n");
  }

  @Test
  void samplerMapperCombinerAndReducerAreFilledAndATaskLoadsOnce() throws IOException {
    write("in/b", "b\n");
    write("tags", "+\n");
    assertThat(lines(new Everywhere(), "--tags", "@/tags", "@/in"))
        .containsExactly("a\t1+++", "b\t1+++");
  }
}
