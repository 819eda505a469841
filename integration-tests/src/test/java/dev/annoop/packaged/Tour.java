package dev.annoop.packaged;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.annoop.Column;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.runtime.driver.JobDriver;
import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.tools.Tools;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;

/**
 * Takes each format through every option and tool, in the working folder. It runs from the packaged
 * jar, and so can use no library of the tests. It prints a line for each result that it has
 * checked.
 */
public final class Tour {
  private static final List<Item> ITEMS = IntStream.range(0, 7).mapToObj(Item::of).toList();

  private final RowFormat format;
  private final String name;
  private final boolean binary;

  /** A folder with one file of all the items. */
  private final String plain;

  private Tour(RowFormat format) {
    this.format = format;
    name = format.name().toLowerCase(Locale.ROOT);
    binary = List.of(RowFormat.AVRO, RowFormat.PARQUET, RowFormat.ORC).contains(format);
    plain = name + "/plain";
  }

  public static void main(String[] args) throws Exception {
    Files.writeString(Path.of("one-line"), "1\n");
    List<Tour> tours = Stream.of(RowFormat.values()).map(Tour::new).toList();
    for (Tour tour : tours) {
      tour.write(ITEMS, tour.plain);
      tour.codecs();
      tour.conditions();
      tour.nesting();
      tour.archives();
      tour.skipping();
      tour.sorting();
      tour.table();
    }
    List<String> sides = new ArrayList<>(List.of("one-line", "sides"));
    for (Tour tour : tours) {
      sides.add(0, "--" + tour.name + "-file=" + part(tour.plain));
    }
    new SidesDriver().execute(sides.toArray(String[]::new));
    for (Tour tour : tours) {
      tour.check(
          "side files", tour.read(part("sides/_" + tour.name).toString()), List.of(Item.of(1)));
    }
  }

  private void codecs() {
    List<String> codecs = new ArrayList<>(List.of("none", "gzip", "deflate", "snappy", "zstd"));
    // For text, LZ4 is Hadoop's own codec, whose library its client leaves to the user.
    codecs.add(format == RowFormat.PARQUET || format == RowFormat.ORC ? "lz4" : "bzip2");
    List<String> folders = new ArrayList<>();
    for (String codec : codecs) {
      folders.add(name + "/" + codec);
      write(ITEMS, "--compress=" + codec, name + "/" + codec);
    }
    check("codecs", read(folders.toArray(String[]::new)), times(codecs.size()));
  }

  private void conditions() {
    for (String condition : Item.ONLY_FIRST) {
      check(condition, read("--where=" + condition, plain), List.of(Item.of(1)));
    }
  }

  private void nesting() {
    if (binary || format == RowFormat.JSON) {
      List<Item.Nested> rows = List.of(new Item.Nested(Item.of(1), ITEMS, Map.of("k", Item.of(2))));
      write(rows, name + "/nested");
      check("nesting", read(Item.Nested.class, name + "/nested"), rows);
    }
  }

  private void archives() throws IOException {
    Path folder = Files.createDirectories(Path.of(name, "packed"));
    try (ZipOutputStream zip =
        new ZipOutputStream(Files.newOutputStream(folder.resolve("a.zip")))) {
      zip.putNextEntry(new ZipEntry("a." + name));
      Files.copy(part(plain), zip);
    }
    try (OutputStream gzip =
        new GZIPOutputStream(Files.newOutputStream(folder.resolve("b." + name + ".gz")))) {
      Files.copy(part(plain), gzip);
    }
    check("archives", read(folder.toString()), times(2));
  }

  /** Its price is too coarse for every item but the first. */
  @Row
  record Narrow(int id, @Column(precision = 2, scale = 1) BigDecimal price) {}

  private void skipping() throws IOException {
    Path folder = Files.createDirectories(Path.of(name, "damaged"));
    Files.copy(part(plain), folder.resolve("good." + name));
    byte[] whole = Files.readAllBytes(part(name + "/gzip"));
    Files.write(folder.resolve("cut." + name + (binary ? "" : ".gz")), Arrays.copyOf(whole, 20));
    check("bad files", read("--skip-bad-files=1", folder.toString()), ITEMS);
    check(
        "bad records",
        read(Narrow.class, "--skip-bad-records=6", plain),
        List.of(new Narrow(0, new BigDecimal("0.0"))));
  }

  /** Samples the input, cuts it, and shuffles rows between tasks that run at once. */
  private void sorting() {
    JobSpec sort =
        JobSpec.named("sort")
            .mapper(ById.class, Integer.class, Item.class)
            .reducer(Values.class, NullWritable.class, Item.class)
            .combineSmallFiles()
            .inputRows(format, Item.class)
            .outputRows(format, Item.class)
            .totalOrder();
    run(sort, "--reducers=2", "--threads=2", "--max-split-size=1k", plain, name + "/sorted");
    check("sorting", read(name + "/sorted"), ITEMS);
  }

  private void table() throws Exception {
    String table = name + "/table";
    run(copy().partitionBy("truth"), "--only-new", plain, table);
    run(copy().partitionBy("truth"), "--only-new", plain, table);
    run(copy().partitionBy("truth"), "--append", plain, table);
    check("appending", read(table), times(2));
    tool("compact", "--header=true", table);
    check("compact", List.of(parts(table + "/truth=false").size()), List.of(1));
    check("merged rows", read("--where=day >= 2027-01-01", table), times(2));
    run(copy().partitionBy("truth"), "--overwrite=partitions", "--where=id = 1", plain, table);
    check("partitions", read("--where=truth = true", table), List.of(Item.of(1)));
    checkTool("2027-01-01T00:00:06Z", "head", plain);
    checkTool("Instant instant", "schema", table);
    checkTool("CREATE EXTERNAL TABLE", "schema", "--ddl", table);
  }

  private JobSpec copy() {
    return JobSpec.named("copy")
        .mapper(Mapper.class, NullWritable.class, Item.class)
        .combineSmallFiles()
        .reducers(0)
        .inputRows(format, Item.class)
        .outputRows(format, Item.class);
  }

  private static List<Item> times(int count) {
    return Collections.nCopies(count, ITEMS).stream().flatMap(List::stream).toList();
  }

  private void check(String what, List<?> found, List<?> expected) {
    List<String> left = found.stream().map(Object::toString).sorted().toList();
    List<String> right = expected.stream().map(Object::toString).sorted().toList();
    if (!left.equals(right)) {
      throw new AssertionError(format + ", " + what + ": " + left + " is not " + right);
    }
    System.out.println(format + ": " + what);
  }

  private void checkTool(String expected, String... arguments) throws Exception {
    String printed = tool(arguments);
    check(
        String.join(" ", List.of(arguments).subList(0, arguments.length - 1)),
        List.of(printed.contains(expected) ? expected : printed),
        List.of(expected));
  }

  private static String tool(String... arguments) throws Exception {
    PrintStream before = System.out;
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    System.setOut(new PrintStream(printed, true, UTF_8));
    try {
      if (Tools.run(new Configuration(), arguments) != 0) {
        throw new AssertionError(List.of(arguments) + " failed");
      }
    } finally {
      System.setOut(before);
    }
    return printed.toString(UTF_8);
  }

  private static List<Path> parts(String folder) throws IOException {
    try (Stream<Path> files = Files.list(Path.of(folder))) {
      return files.filter(file -> !file.getFileName().toString().matches("[._].*")).toList();
    }
  }

  private static Path part(String folder) throws IOException {
    return parts(folder).get(0);
  }

  private static void run(JobSpec spec, String... arguments) {
    new JobDriver() {
      @Override
      public JobSpec define() {
        return spec;
      }
    }.execute(arguments);
  }

  private void write(List<?> rows, String... arguments) {
    Class<?> row = rows.get(0).getClass();
    Emit.rows = rows;
    List<String> all = new ArrayList<>(List.of(arguments));
    all.addAll(all.size() - 1, List.of("--threads=1", "one-line"));
    run(
        JobSpec.named("write")
            .mapper(Emit.class, NullWritable.class, row)
            .reducers(0)
            .outputRows(format, row),
        all.toArray(String[]::new));
  }

  private List<Object> read(String... arguments) {
    return read(Item.class, arguments);
  }

  private List<Object> read(Class<?> row, String... arguments) {
    Keep.ROWS.clear();
    run(
        JobSpec.named("read")
            .mapper(Keep.class, NullWritable.class, NullWritable.class)
            .reducers(0)
            .combineSmallFiles()
            .inputRows(format, row),
        Stream.concat(Stream.of(arguments), Stream.of("--threads=1", "--overwrite", "nothing"))
            .toArray(String[]::new));
    return List.copyOf(Keep.ROWS);
  }

  static class Emit extends Mapper<Object, Object, NullWritable, Object> {
    static List<?> rows;

    @Override
    protected void map(Object offset, Object line, Context context)
        throws IOException, InterruptedException {
      for (Object row : rows) {
        context.write(NullWritable.get(), row);
      }
    }
  }

  static class Keep extends Mapper<Object, Object, NullWritable, NullWritable> {
    static final List<Object> ROWS = Collections.synchronizedList(new ArrayList<>());

    @Override
    protected void map(Object none, Object row, Context context) {
      ROWS.add(row);
    }
  }

  static class ById extends Mapper<Object, Item, Integer, Item> {
    @Override
    protected void map(Object none, Item item, Context context)
        throws IOException, InterruptedException {
      context.write(item.id(), item);
    }
  }

  static class Values extends Reducer<Integer, Item, NullWritable, Item> {
    @Override
    protected void reduce(Integer id, Iterable<Item> items, Context context)
        throws IOException, InterruptedException {
      for (Item item : items) {
        context.write(NullWritable.get(), item);
      }
    }
  }
}
