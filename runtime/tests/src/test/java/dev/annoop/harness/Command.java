package dev.annoop.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** A child process, with its output kept for the test. */
public final class Command {
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  /** How a process ended. */
  public record Result(int exit, String out, String err) {
    public Result succeeded() {
      if (exit != 0) {
        throw new AssertionError("Exit " + exit + "\n" + out + err);
      }
      return this;
    }
  }

  private final Path out = Files.createTempFile("command", ".out");
  private final Path err = Files.createTempFile("command", ".err");
  private final Process process;

  /** Starts the process. Each argument is passed as its string, and lists are spliced in. */
  public Command(Path folder, Map<String, String> environment, Object... arguments)
      throws IOException {
    ProcessBuilder builder = new ProcessBuilder(flatten(Arrays.asList(arguments)).toList());
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().putAll(environment);
    process =
        builder
            .directory(folder.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile())
            .start();
  }

  private static Stream<String> flatten(Object argument) {
    return argument instanceof List<?> list
        ? list.stream().flatMap(Command::flatten)
        : Stream.of(argument.toString());
  }

  public String errorSoFar() {
    return read(err);
  }

  public Command awaitError(String text) throws IOException, InterruptedException {
    return awaitUntil(() -> read(err).contains(text));
  }

  public Command awaitUntil(BooleanSupplier condition) throws IOException, InterruptedException {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!condition.getAsBoolean()) {
      if (!process.isAlive() || Instant.now().isAfter(deadline)) {
        throw new AssertionError("Waited in vain: " + kill());
      }
      Thread.sleep(20);
    }
    return this;
  }

  /** Sends SIGTERM, which the JVM handles as it does Ctrl-C. */
  public Result interrupt() throws IOException, InterruptedException {
    process.destroy();
    return await();
  }

  /** Sends SIGHUP, as a closing terminal does. */
  public Command hangUp() throws IOException, InterruptedException {
    return signal("HUP");
  }

  public Command signal(String name) throws IOException, InterruptedException {
    new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start().waitFor();
    return this;
  }

  public Result kill() throws IOException, InterruptedException {
    process.destroyForcibly();
    return await();
  }

  public Result await() throws IOException, InterruptedException {
    return await(PATIENCE);
  }

  public Result await(Duration patience) throws IOException, InterruptedException {
    if (!process.waitFor(patience.toSeconds(), TimeUnit.SECONDS)) {
      throw new AssertionError("Timed out: " + kill());
    }
    Result result = new Result(process.exitValue(), read(out), read(err));
    Files.delete(out);
    Files.delete(err);
    return result;
  }

  private static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
