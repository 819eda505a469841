package dev.annoop.tools;

import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.ToolRunner;

/** The main class of the tools' jar. */
public final class Tools {
  private Tools() {}

  /** Takes {@code TOOL [options] PATH}, and exits with the tool's code. */
  public static void main(String[] args) throws Exception {
    System.exit(run(new Configuration(), args));
  }

  /**
   * Like {@link #main}, but returns the exit code: 0 for success, 1 for a failure, 2 for a mistake
   * found before any work.
   */
  public static int run(Configuration conf, String... args) throws Exception {
    if (args.length > 0 && args[0].equals("compact")) {
      return ToolRunner.run(conf, new Compact(), Arrays.copyOfRange(args, 1, args.length));
    }
    boolean asked = args.length == 0 || args[0].matches("-h|--help");
    (asked ? System.out : System.err)
        .printf(
            "Usage: TOOL [options] PATH%n%nTools:%n  compact  Merges each folder's small files in"
                + " place.%n%nTOOL --help shows a tool's options.%n");
    return asked ? 0 : 2;
  }
}
