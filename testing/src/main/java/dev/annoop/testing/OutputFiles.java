package dev.annoop.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.compression.Codec;
import dev.annoop.runtime.internal.compression.Codecs;
import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;

/** A copy of a job's output folder, in memory. */
final class OutputFiles {
  private final SortedMap<String, byte[]> files = new TreeMap<>();

  OutputFiles(Path output) throws IOException {
    if (!Files.exists(output)) {
      return;
    }
    try (Stream<Path> all = Files.walk(output)) {
      for (Path file : all.filter(Files::isRegularFile).collect(toList())) {
        String name = file.getFileName().toString();
        if (!name.equals(FileOutputCommitter.SUCCEEDED_FILE_NAME) && !FileNames.isChecksum(name)) {
          files.put(
              output.relativize(file).toString().replace(File.separatorChar, '/'),
              Files.readAllBytes(file));
        }
      }
    }
  }

  List<String> names() {
    return new ArrayList<>(files.keySet());
  }

  /**
   * The main output's files, which lie at the top, in partitions, or in the folder of a new table's
   * one run.
   */
  Stream<String> parts() {
    return names().stream()
        .filter(FileNames::isVisible)
        .filter(
            name ->
                name.matches("data/annoop-\\w+/[^/]+")
                    || FileNames.isPart(name.replaceFirst("^([^/]+=[^/]*/)+", "")));
  }

  Stream<String> ofSideOutput(String name) {
    return names().stream().filter(file -> file.startsWith("_" + name + "/"));
  }

  List<String> lines(Stream<String> names) {
    return names
        .flatMap(name -> new BufferedReader(new StringReader(text(name))).lines())
        .collect(toList());
  }

  <R> List<R> rows(Stream<String> names, Function<String, RowSpec> spec, Class<R> type) {
    List<R> all = new ArrayList<>();
    try {
      for (String name : names.collect(toList())) {
        RowFiles.read(spec.apply(name), name, bytes(name)).forEach(row -> all.add(type.cast(row)));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(
          e.getMessage() + (e.getCause() == null ? "" : ": " + e.getCause().getMessage()), e);
    }
    return all;
  }

  String text(String name) {
    Codec codec = new Codecs(new Configuration(), true).forFile(name);
    try (InputStream stored = new ByteArrayInputStream(bytes(name));
        InputStream in = codec == null ? stored : codec.open(stored)) {
      ByteArrayOutputStream plain = new ByteArrayOutputStream();
      IOUtils.copyBytes(in, plain, 8192);
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(plain.toByteArray())).toString();
    } catch (IOException e) {
      throw new UncheckedIOException(name + " is not UTF-8 text. Use bytes().", e);
    }
  }

  byte[] bytes(String name) {
    byte[] content = files.get(name);
    if (content == null) {
      throw new NoSuchElementException(
          "The job wrote no " + name + ", but " + files.keySet() + ".");
    }
    return content.clone();
  }
}
