package dev.annoop.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.RowFormat;
import dev.annoop.processor.AnnoopProcessor;
import dev.annoop.runtime.driver.JobDriver;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;

/** A row's class that a test has compiled into a folder. */
public record Compiled(Path folder, String name) {
  public static Compiled of(String source, String name, Path scratch) throws IOException {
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
                System.getProperty("java.class.path"),
                "-d",
                folder.toString(),
                TextFiles.write(folder.resolve(name + ".java"), source).toString());
    assertThat(exit).as("%s%s", source, errors).isZero();
    return new Compiled(folder, name);
  }

  /** The rows of the input, as the class reads them and writes them as JSON. */
  public String read(RowFormat format, Path input) throws Exception {
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
      Thread.currentThread().setContextClassLoader(loader);
      JobDriver driver =
          RowJobs.driver(RowJobs.copy(loader.loadClass(name), format, RowFormat.JSON));

      driver.execute("--threads=1", "--overwrite", input.toString(), folder + "/out");
      return String.join("", TextFiles.parts(folder.resolve("out")));
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
  }
}
