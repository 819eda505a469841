package dev.annoop.runtime.internal.cli;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Starts the JVM of {@code mvn -Djob=...}, from within Maven's. If Maven started it, a job's one
 * line of refusal would be followed by Maven's own stack trace, and its exit code would be lost.
 */
public final class MavenRun {
  private MavenRun() {}

  /** The arguments are what follows the class path in a {@code java} command. */
  public static void main(String[] args)
      throws IOException, InterruptedException, URISyntaxException {
    List<String> classPath = new ArrayList<>();
    for (URL entry : ((URLClassLoader) MavenRun.class.getClassLoader()).getURLs()) {
      classPath.add(new File(entry.toURI()).getPath());
    }
    List<String> command = new ArrayList<>();
    command.add(Paths.get(System.getProperty("java.home"), "bin", "java").toString());
    command.add("-cp");
    command.add(String.join(File.pathSeparator, classPath));
    command.addAll(Arrays.asList(args));
    int exit = new ProcessBuilder(command).inheritIO().start().waitFor();
    if (exit != 0) {
      System.exit(exit);
    }
  }
}
