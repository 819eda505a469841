package dev.annoop.tools;

import dev.annoop.tools.command.Subcommand;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.ToolRunner;

/** The main class of the tools' jar. */
public final class Tools {
  private Tools() {}

  /** Runs {@code TOOL [options] PATH}, and exits with the tool's code. */
  public static void main(String[] args) throws Exception {
    System.exit(run(new Configuration(), args));
  }

  /**
   * Like {@link #main}, but returns the exit code: 0 for success, 1 for a failure, 2 for a mistake
   * found before any work.
   */
  public static int run(Configuration conf, String... args) throws Exception {
    List<Subcommand> tools = Subcommand.all();
    for (Subcommand tool : tools) {
      if (args.length > 0 && args[0].equals(tool.name)) {
        return ToolRunner.run(conf, tool, Arrays.copyOfRange(args, 1, args.length));
      }
    }
    boolean asked = args.length == 0 || args[0].matches("-h|--help");
    PrintStream out = asked ? System.out : System.err;
    out.printf("Usage: TOOL [options] PATH%n%nTools:%n");
    tools.forEach(tool -> out.printf("  %-9s%s%n", tool.name, tool.purpose));
    out.printf("%nTOOL --help shows a tool's options.%n");
    return asked ? 0 : 2;
  }
}
