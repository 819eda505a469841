package dev.annoop.rows;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.RowFormat;
import dev.annoop.harness.Project;
import dev.annoop.processor.AnnoopProcessor;
import dev.annoop.runtime.driver.JobDriver;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** A row's class that a test has compiled into a folder. */
record Compiled(Path folder, String name) {
  static Compiled of(String source, String name, Path scratch) throws IOException {
    Path folder = Files.createTempDirectory(scratch, "classes");
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    int exit =
        ToolProvider.getSystemJavaCompiler()
            .run(
                null,
                errors,
                errors,
                "-processor",
                AnnoopProcessor.class.getName(),
                "-cp",
                classPath(),
                "-d",
                folder.toString(),
                Project.write(folder.resolve(name + ".java"), source).toString());
    assertThat(exit).as("%s%s", source, errors).isZero();
    return new Compiled(folder, name);
  }

  static String classPath() {
    return Stream.of("annoop-annotations.*", "annoop-runtime.*", "lombok.*", "jspecify.*")
        .map(jar -> Project.dependency(jar).toString())
        .collect(joining(File.pathSeparator));
  }

  /** The rows of the input, as the class reads them and writes them as JSON. */
  String read(RowFormat format, Path input) throws Exception {
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
      Thread.currentThread().setContextClassLoader(loader);
      JobDriver driver =
          RowJobs.driver(RowJobs.copy(loader.loadClass(name), format, RowFormat.JSON));

      driver.execute("--threads=1", "--overwrite", input.toString(), folder + "/out");
      return String.join("", Project.parts(folder.resolve("out")));
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
  }
}
