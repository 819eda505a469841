package dev.annoop.processor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.testing.compile.Compilation;
import com.google.testing.compile.Compiler;
import com.google.testing.compile.JavaFileObjects;
import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.annotation.processing.Processor;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import org.eclipse.jdt.internal.compiler.tool.EclipseCompiler;

/**
 * One compilation of test sources.
 *
 * @param errors each as {@code File.java:line message}
 * @param generated file contents by their path below the output folder
 */
record Build(List<String> errors, Map<String, String> generated) {
  static final String SERVICES = "META-INF/services/dev.annoop.runtime.driver.JobDriver";

  private static final String IMPORTS =
      Stream.of(
              "dev.annoop",
              "dev.annoop.aggregate",
              "dev.annoop.processor.library",
              "java.util",
              "java.math",
              "java.time",
              "org.apache.hadoop.io",
              "org.apache.hadoop.mapreduce",
              "org.apache.hadoop.mapreduce.lib.input",
              "org.apache.hadoop.mapreduce.lib.output",
              "org.apache.hadoop.mapreduce.lib.map",
              "org.apache.hadoop.mapreduce.lib.partition",
              "org.apache.hadoop.mapreduce.lib.reduce")
          .map(name -> "import " + name + ".*;")
          .collect(joining(" "));

  /** Far fewer jars than the tests have, since each compilation opens them all. */
  private static final List<File> CLASS_PATH =
      Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
          .filter(
              path ->
                  path.matches(
                      ".*(classes|(annoop-|avro-|slf4j-api|jspecify|hadoop-(common|annotations|mapreduce-(client-core|examples)))[^/]*jar)"))
          .map(File::new)
          .toList();

  enum Tool {
    JAVAC,
    ECJ
  }

  /**
   * Cuts text into files at each line that starts in the first column, and gives each the usual
   * imports on its first line. A package line holds for the files after it.
   */
  static Map<String, String> files(String text) {
    Map<String, String> files = new LinkedHashMap<>();
    String packageName = "app";
    for (String unit : text.strip().split("\n(?=[^\\s}])", -1)) {
      if (unit.startsWith("package")) {
        packageName = unit.replaceAll("package|[;\\s]", "");
        continue;
      }
      Matcher name =
          Pattern.compile("(?<![.\\w])(?:class|interface|enum|record) ([\\p{L}\\d_]+)")
              .matcher(unit);
      assertThat(name.find()).as(unit).isTrue();
      String folder = packageName.isEmpty() ? "" : packageName.replace('.', '/') + "/";
      files.put(
          folder + name.group(1) + ".java",
          (packageName.isEmpty() ? "" : "package " + packageName + "; ")
              + IMPORTS
              + "\n"
              + unit
              + "\n");
    }
    return files;
  }

  static Build of(Tool tool, String text, Processor... others) {
    List<Processor> processors = new ArrayList<>(List.of(others));
    processors.add(new AnnoopProcessor());
    try {
      return tool == Tool.JAVAC ? javac(files(text), processors) : ecj(files(text), processors);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Build javac(Map<String, String> files, List<Processor> processors)
      throws IOException {
    List<JavaFileObject> sources = new ArrayList<>();
    files.forEach(
        (path, text) ->
            sources.add(
                JavaFileObjects.forSourceString(
                    path.replace(".java", "").replace('/', '.'), text)));
    Compilation result =
        Compiler.javac()
            .withProcessors(processors)
            .withClasspath(CLASS_PATH)
            .withOptions("--release", "8", "-Xlint:all,-options,-path")
            .compile(sources);
    Map<String, String> generated = new TreeMap<>();
    List<String> errors = new ArrayList<>(describe(result.errors()));
    if (errors.isEmpty()) {
      for (JavaFileObject file : result.generatedFiles()) {
        if (file.getKind() != JavaFileObject.Kind.CLASS) {
          generated.put(
              file.toUri().getPath().replaceFirst("/\\w+_OUTPUT/", ""),
              file.getCharContent(true).toString());
        }
      }
      // A warning in generated code would fail a user's -Werror.
      errors.addAll(
          describe(
              result.warnings().stream()
                  .filter(
                      warning ->
                          warning.getSource() != null
                              && warning.getSource().getName().contains("SOURCE_OUTPUT")
                              && !warning.getCode().contains("auxiliary"))
                  .toList()));
    }
    return new Build(errors, generated);
  }

  private static Build ecj(Map<String, String> files, List<Processor> processors)
      throws IOException {
    Path root = Files.createTempDirectory("annoop-ecj");
    try {
      return into(root, Tool.ECJ, files, processors);
    } finally {
      org.apache.hadoop.fs.FileUtil.fullyDelete(root.toFile());
    }
  }

  /** Compiles on disk, against what earlier calls have left there. */
  static Build into(Path root, Tool tool, Map<String, String> files, List<Processor> processors)
      throws IOException {
    Path out = Files.createDirectories(root.resolve("out"));
    Path written = Files.createDirectories(root.resolve("generated"));
    List<File> sources = new ArrayList<>();
    for (Map.Entry<String, String> file : files.entrySet()) {
      Path path = root.resolve("src").resolve(file.getKey());
      Files.createDirectories(path.getParent());
      sources.add(Files.writeString(path, file.getValue()).toFile());
    }
    JavaCompiler compiler =
        tool == Tool.ECJ ? new EclipseCompiler() : javax.tools.ToolProvider.getSystemJavaCompiler();
    DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
    try (StandardJavaFileManager manager =
        compiler.getStandardFileManager(null, Locale.ROOT, UTF_8)) {
      manager.setLocation(
          StandardLocation.CLASS_PATH,
          Stream.concat(Stream.of(out.toFile()), CLASS_PATH.stream()).toList());
      if (tool == Tool.JAVAC) {
        // As Maven does.
        manager.setLocation(StandardLocation.SOURCE_PATH, List.of(root.resolve("src").toFile()));
      }
      manager.setLocation(StandardLocation.CLASS_OUTPUT, List.of(out.toFile()));
      manager.setLocation(StandardLocation.SOURCE_OUTPUT, List.of(written.toFile()));
      JavaCompiler.CompilationTask task =
          compiler.getTask(
              new StringWriter(),
              manager,
              diagnostics,
              List.of("-source", "17", "-target", "17", "-nowarn", "-encoding", "UTF-8"),
              null,
              manager.getJavaFileObjectsFromFiles(sources));
      task.setProcessors(processors);
      task.call();
    }
    Map<String, String> generated = new TreeMap<>();
    for (Path folder : List.of(out, written)) {
      try (Stream<Path> all = Files.walk(folder)) {
        for (Path file :
            all.filter(path -> Files.isRegularFile(path) && !path.toString().endsWith(".class"))
                .toList()) {
          generated.put(folder.relativize(file).toString(), Files.readString(file));
        }
      }
    }
    return new Build(
        describe(
            diagnostics.getDiagnostics().stream()
                .filter(d -> d.getKind() == Diagnostic.Kind.ERROR)
                .toList()),
        generated);
  }

  private static List<String> describe(
      List<? extends Diagnostic<? extends JavaFileObject>> diagnostics) {
    return diagnostics.stream()
        .map(
            d ->
                (d.getSource() == null ? "" : new File(d.getSource().getName()).getName())
                    + ":"
                    + d.getLineNumber()
                    + " "
                    + d.getMessage(Locale.ROOT))
        .distinct()
        .toList();
  }

  /** The source of a driver in the package {@code app}, after checking that the build passed. */
  String driver(String name) {
    assertThat(errors).isEmpty();
    assertThat(generated).containsKey("app/" + name + ".java");
    return generated.get("app/" + name + ".java");
  }

  List<String> services() {
    assertThat(errors).isEmpty();
    return generated.getOrDefault(SERVICES, "").lines().toList();
  }
}
