package dev.annoop.tests.hadoop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.annoop.runtime.driver.JobDriver;
import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.runtime.fields.Option;
import dev.annoop.runtime.fields.SideFile;
import dev.annoop.tests.JobTest;
import dev.annoop.tests.StandInDriver;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tasks that run at once under the local runner have their own static fields. */
class WorkersTest extends JobTest {
  /** Shared through the JVM's properties, which no class loader copies. */
  private static final String MEETING = "workers-test-meeting";

  @BeforeEach
  void fourFilesWhoseTasksMeet() throws IOException {
    for (String word : List.of("ant", "bee", "cat", "dog")) {
      write("in/" + word, (word + "\n").repeat(2000));
    }
    System.getProperties().put(MEETING, new CyclicBarrier(4));
  }

  @AfterEach
  void forgetMeeting() {
    System.getProperties().remove(MEETING);
  }

  static void meet() throws IOException {
    try {
      ((CyclicBarrier) System.getProperties().get(MEETING)).await(60, TimeUnit.SECONDS);
    } catch (Exception e) {
      throw new IOException(e);
    }
  }

  static final class Helper {
    static final Text WORD = new Text();
    static int uses;

    private Helper() {}
  }

  static class ReusesText extends Mapper<Object, Text, Text, LongWritable> {
    @Override
    protected void map(Object key, Text line, Context context)
        throws IOException, InterruptedException {
      Helper.WORD.set(line);
      if (Helper.uses++ % 100 == 0) {
        meet();
      }
      context.write(Helper.WORD, new LongWritable(1));
    }
  }

  @Test
  void aHelpersStaticTextCountsRightlyOnFourThreads() throws IOException {
    JobSpec spec =
        JobSpec.named("test")
            .mapper(ReusesText.class, Text.class, LongWritable.class)
            .reducer(LongSumReducer.class, Text.class, LongWritable.class);
    assertThat(lines(spec, "--threads=4", "@/in"))
        .containsExactly("ant\t2000", "bee\t2000", "cat\t2000", "dog\t2000");
    assertThat(Helper.uses).isZero();
  }

  /** Emits one description for each task. */
  abstract static class Describes extends Mapper<Object, Text, Text, NullWritable> {
    abstract Object describe(Context context) throws Exception;

    @Override
    public void run(Context context) throws IOException, InterruptedException {
      Object description;
      try {
        description = describe(context);
      } catch (Exception e) {
        throw new IOException(e);
      }
      context.write(new Text(String.valueOf(description)), NullWritable.get());
    }
  }

  static class TellsStatic extends Describes {
    static String setByClient = "unset";

    @Override
    Object describe(Context context) {
      return setByClient;
    }
  }

  @Test
  void oneThreadKeepsTheClientsClassesAndSeveralNeverSeeThem() throws IOException {
    TellsStatic.setByClient = "set";
    assertThat(lines(job(TellsStatic.class), "--threads=1", "@/in")).containsOnly("set");
    assertThat(lines(job(TellsStatic.class), "--threads=2", "@/in")).containsOnly("unset");
  }

  static class TellsThreads extends Describes {
    @Override
    Object describe(Context context) {
      return context.getConfiguration().get("mapreduce.local.map.tasks.maximum");
    }
  }

  @Test
  void everyCoreWorksByDefaultAsFarAsTheHeapGoes() throws IOException {
    long affordable = Runtime.getRuntime().maxMemory() / (400 << 20);
    long expected = Math.min(4, Math.min(Runtime.getRuntime().availableProcessors(), affordable));
    assertThat(lines(job(TellsThreads.class), "@/in")).containsOnly("" + Math.max(1, expected));
  }

  static class TellsLibraryLoader extends Describes {
    @Override
    Object describe(Context context) throws IOException {
      meet();
      Class<?> library = org.assertj.core.util.Strings.class;
      return (library.getClassLoader() == getClass().getClassLoader())
          + " "
          + library.getProtectionDomain().getCodeSource().getLocation();
    }
  }

  @Test
  void aLibraryBesideHadoopOnTheClassPathIsCopiedToo() throws IOException {
    assertThat(lines(job(TellsLibraryLoader.class), "--threads=4", "@/in"))
        .containsOnly(
            "true "
                + org.assertj.core.util.Strings.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation());
  }

  /** A service, whose provider is named in a folder that the test puts on the class path. */
  public interface Greeting {
    String text();
  }

  /** Its provider. */
  public static class Hello implements Greeting {
    @Override
    public String text() {
      return "hello";
    }
  }

  static class UsesService extends Describes {
    @Override
    Object describe(Context context) throws IOException {
      meet();
      return ServiceLoader.load(Greeting.class).iterator().next().text();
    }
  }

  @Test
  void serviceLoadersFindTheWorkersOwnProviders() throws IOException {
    write("lib/META-INF/services/" + Greeting.class.getName(), Hello.class.getName());
    ClassLoader outer = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {dir.resolve("lib").toUri().toURL()}, outer)) {
      Thread.currentThread().setContextClassLoader(loader);
      assertThat(lines(job(UsesService.class), "--threads=4", "@/in")).containsOnly("hello");
    } finally {
      Thread.currentThread().setContextClassLoader(outer);
    }
  }

  static class FindsJdbcDriver extends Describes {
    @Override
    Object describe(Context context) throws IOException, SQLException {
      meet();
      return DriverManager.getDriver(StandInDriver.URL).getClass() == StandInDriver.class;
    }
  }

  @Test
  void eachWorkerHasItsJdbcDrivers() throws IOException {
    assertThat(lines(job(FindsJdbcDriver.class), "--threads=4", "@/in")).containsOnly("true");
  }

  static class LoadsLibraries extends Describes {
    @Override
    Object describe(Context context) throws IOException {
      System.load(context.getConfiguration().get("library"));
      System.loadLibrary("copied");
      System.loadLibrary("copied");
      meet();
      return "loaded";
    }
  }

  @Test
  void everyWorkerCanLoadTheSameNativeLibrary() throws IOException {
    Path jdks = Path.of(System.getProperty("java.home"), "lib", System.mapLibraryName("prefs"));
    Path library = write("lib/" + System.mapLibraryName("copied"), Files.readAllBytes(jdks));
    Path other = write("other.bin", Files.readAllBytes(jdks));
    String before = System.setProperty("java.library.path", library.getParent().toString());
    try {
      assertThat(lines(job(LoadsLibraries.class), "--threads=4", "-Dlibrary=" + other, "@/in"))
          .containsOnly("loaded");
    } finally {
      System.setProperty("java.library.path", before);
    }
  }

  /** Sorts backwards, by a comparator that it registers. */
  public static class Backwards extends Text {
    static {
      WritableComparator.define(
          Backwards.class,
          new Text.Comparator() {
            @Override
            public int compare(byte[] a, int aFrom, int aLength, byte[] b, int bFrom, int bLength) {
              return super.compare(b, bFrom, bLength, a, aFrom, aLength);
            }
          });
    }
  }

  static class EmitsBackwards extends Mapper<Object, Text, Backwards, LongWritable> {
    @Override
    protected void setup(Context context) {
      System.getProperties()
          .put(MEETING + ".loader", new WeakReference<>(getClass().getClassLoader()));
    }

    @Override
    protected void map(Object key, Text line, Context context)
        throws IOException, InterruptedException {
      Backwards word = new Backwards();
      word.set(line);
      context.write(word, new LongWritable(1));
    }
  }

  @Test
  void aDefinedComparatorServesEachWorkerAndIsForgottenAfterwards() throws IOException {
    JobSpec spec =
        JobSpec.named("test")
            .mapper(EmitsBackwards.class, Backwards.class, LongWritable.class)
            .reducer(LongSumReducer.class, Backwards.class, LongWritable.class);
    assertThat(lines(spec, "--threads=4", "@/in"))
        .containsExactly("dog\t2000", "cat\t2000", "bee\t2000", "ant\t2000");
    WeakReference<?> loader = (WeakReference<?>) System.getProperties().remove(MEETING + ".loader");
    // Hadoop keeps the latest job's configuration in places.
    lines(spec, "--threads=1", "@/in");
    System.getProperties().remove(MEETING + ".loader");
    for (int tries = 0; tries < 20 && loader.get() != null; tries++) {
      System.gc();
    }
    assertThat(loader.get()).isNull();
  }

  static final class Trouble extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  static class Throws extends Mapper<Object, Text, Text, NullWritable> {
    @Override
    protected void setup(Context context) {
      throw new Trouble();
    }
  }

  @Test
  void theCallerGetsAnExceptionOfItsOwnClass() {
    assertThatThrownBy(
            () -> driver(job(Throws.class)).execute(args("--threads=4", "@/in", "@/out")))
        .hasCauseInstanceOf(Trouble.class);
  }

  static class TellsTable extends Describes {
    Set<String> table;

    @Override
    Object describe(Context context) throws IOException {
      meet();
      return table.size() + " at " + System.identityHashCode(table);
    }
  }

  static class TableDriver extends JobDriver {
    @Override
    public JobSpec define() {
      return job(TellsTable.class)
          .field(
              TellsTable.class,
              Option.cacheFile("table", SideFile.SET),
              (mapper, value) -> mapper.table = value);
    }
  }

  @Test
  void workersShareOneCopyOfASideTable() throws IOException {
    write("table", "a\nb\n");
    List<String> told = lines(new TableDriver(), "--threads=4", "--table", "@/table", "@/in");
    assertThat(told).hasSize(4).containsOnly(told.get(0));
    assertThat(told.get(0)).startsWith("2 at ");
  }
}
