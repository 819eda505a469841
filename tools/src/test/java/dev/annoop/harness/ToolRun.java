package dev.annoop.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.tools.Tools;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.NativeCodeLoader;

/** What one of the tools has printed, in this process. */
public record ToolRun(int exit, String out, String err) {
  public static ToolRun of(Object... arguments) throws Exception {
    // The tests' log goes to standard output, and Hadoop warns there once.
    NativeCodeLoader.isNativeCodeLoaded();
    PrintStream realOut = System.out;
    PrintStream realErr = System.err;
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    System.setOut(new PrintStream(out, true, UTF_8));
    System.setErr(new PrintStream(err, true, UTF_8));
    try {
      int exit =
          Tools.run(
              new Configuration(),
              Stream.of(arguments).map(Object::toString).toArray(String[]::new));
      return new ToolRun(exit, out.toString(UTF_8), err.toString(UTF_8));
    } finally {
      System.setOut(realOut);
      System.setErr(realErr);
    }
  }

  /** The output of a run that must have succeeded. */
  public String printed() {
    assertThat(exit).as(err).isZero();
    return out;
  }

  /** The message of a run that must have been refused. */
  public String refusal() {
    assertThat(exit).as(out + err).isEqualTo(2);
    return err;
  }

  /** The statements that {@code schema --ddl} has printed. */
  public String[] statements() {
    return printed().split(";\n");
  }
}
