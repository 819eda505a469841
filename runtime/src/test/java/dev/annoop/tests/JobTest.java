package dev.annoop.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.runtime.driver.JobDriver;
import dev.annoop.runtime.driver.JobSpec;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs drivers on Hadoop's local runner, in a temporary folder. The tests live outside the
 * runtime's packages so that their mappers count as users' code.
 */
public abstract class JobTest {
  @TempDir public Path dir;

  /** For tests in which a run's clean-up cannot reach the output. */
  public boolean mayLeaveWork;

  public record Run(int exit, String out, String err) {
    public Run succeeded() {
      assertThat(exit).as(err).isZero();
      return this;
    }

    public void failed(String... fragments) {
      assertThat(exit).as(err).isEqualTo(1);
      assertThat(err).contains(fragments);
    }

    public void refused(String... fragments) {
      assertThat(exit).as(err).isEqualTo(2);
      assertThat(err).contains(fragments).hasLineCount(1);
    }
  }

  /** Emits each line as a key. */
  public static class Echo extends Mapper<Object, Text, Text, NullWritable> {
    @Override
    protected void map(Object key, Text line, Context context)
        throws IOException, InterruptedException {
      context.write(line, NullWritable.get());
    }
  }

  public static JobSpec job(Class<?> mapper) {
    return JobSpec.named("test").mapper(mapper, Text.class, NullWritable.class);
  }

  public static JobSpec echo() {
    return job(Echo.class).combineSmallFiles();
  }

  /** Key and value lines in, the same out. */
  public static JobSpec pairs() {
    return JobSpec.named("test")
        .mapper(Mapper.class, Text.class, Text.class)
        .inputFormat(KeyValueTextInputFormat.class);
  }

  public static JobDriver driver(JobSpec spec) {
    return new JobDriver() {
      @Override
      public JobSpec define() {
        return spec;
      }
    };
  }

  /** In arguments, {@code @/} stands for the test's folder. */
  public String[] args(String... args) {
    return Arrays.stream(args).map(arg -> arg.replace("@/", dir + "/")).toArray(String[]::new);
  }

  public Run run(JobSpec spec, String... args) {
    return run(driver(spec), args);
  }

  public Run run(JobDriver driver, String... args) {
    return capture(() -> driver.run(args(args)));
  }

  /** Also checks that the run, however it ends, leaves no scratch files. */
  public Run capture(Callable<Integer> main) {
    PrintStream realOut = System.out;
    PrintStream realErr = System.err;
    String realTemp = System.getProperty("java.io.tmpdir");
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    try {
      // Always the same folder, because the JDK remembers the first one that it sees.
      Path temp = Path.of("target/scratch-" + ProcessHandle.current().pid()).toAbsolutePath();
      FileUtil.fullyDelete(temp.toFile());
      Files.createDirectories(temp);
      System.setProperty("java.io.tmpdir", temp.toString());
      System.setOut(new PrintStream(out, true, UTF_8));
      System.setErr(new PrintStream(err, true, UTF_8));
      int exit = main.call();
      // Hadoop's manifest committer leaves checksum files of its own, and a codec its library until
      // the JVM ends.
      assertThat(temp.toFile().list())
          .allMatch(name -> name.matches("\\.manifest.*|.*(lz4|snappy).*\\.so.*"));
      try (Stream<Path> all = Files.walk(dir)) {
        // A run may keep a finished result, if it says where.
        assertThat(all.filter(path -> path.toString().matches(".*/(_annoop-[^/]*|out/_temporary)")))
            .allMatch(path -> mayLeaveWork || err.toString(UTF_8).contains(path.toString()));
      }
      return new Run(exit, out.toString(UTF_8), err.toString(UTF_8));
    } catch (Exception e) {
      throw new AssertionError(e);
    } finally {
      System.setOut(realOut);
      System.setErr(realErr);
      System.setProperty("java.io.tmpdir", realTemp);
    }
  }

  /** Runs a job that must succeed into a fresh {@code out}, and returns its lines. */
  public List<String> lines(JobSpec spec, String... args) throws IOException {
    return lines(driver(spec), args);
  }

  public List<String> lines(JobDriver driver, String... args) throws IOException {
    FileUtil.fullyDelete(dir.resolve("out").toFile());
    run(driver, Stream.concat(Arrays.stream(args), Stream.of("@/out")).toArray(String[]::new))
        .succeeded();
    return output().lines().toList();
  }

  public String output() throws IOException {
    return String.join("", parts("out"));
  }

  public List<String> parts(String folder) throws IOException {
    List<String> parts = new ArrayList<>();
    try (Stream<Path> files = Files.list(dir.resolve(folder))) {
      for (Path file :
          files
              .filter(path -> path.getFileName().toString().startsWith("part-"))
              .sorted()
              .toList()) {
        parts.add(Files.readString(file));
      }
    }
    return parts;
  }

  public Path write(String name, String text) throws IOException {
    return write(name, text.getBytes(UTF_8));
  }

  public Path write(String name, byte[] bytes) throws IOException {
    Path file = dir.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.write(file, bytes);
  }

  /** Files whose one line is their own name below {@code in}. */
  public void writeNamed(String... names) throws IOException {
    for (String name : names) {
      write("in/" + name, name + "\n");
    }
  }

  public org.apache.hadoop.fs.Path hadoopPath(String name) {
    return new org.apache.hadoop.fs.Path(dir.resolve(name).toUri());
  }

  public static byte[] gzip(byte[] plain) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(plain);
    }
    return bytes.toByteArray();
  }

  /** With the smallest blocks, of 100 KB. */
  public static byte[] bzip2(byte[] plain) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out =
        new org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream(bytes, 1)) {
      out.write(plain);
    }
    return bytes.toByteArray();
  }

  public static byte[] utf8(String text) {
    return text.getBytes(UTF_8);
  }

  public static byte[] concat(byte[]... arrays) {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    Arrays.stream(arrays).forEach(all::writeBytes);
    return all.toByteArray();
  }
}
