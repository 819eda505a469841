package dev.annoop.it.jar;

import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.RowFormat;
import dev.annoop.harness.Command;
import dev.annoop.harness.Project;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The tools' jar, which holds the runtime's and the formats' jars, with nothing beside it but
 * Hadoop's shaded client. That client hides all of Hadoop's own libraries, so none can stand in for
 * one that Annoop's jars lack.
 */
class PackagedIT {
  private static final Path JAR = Project.module("tools");

  @TempDir static Path dir;
  private static Command.Result tour;

  @BeforeAll
  static void runTheTour() throws Exception {
    Path jar = Files.copy(JAR, dir.resolve("tour.jar"));
    try (FileSystem zip = FileSystems.newFileSystem(jar);
        Stream<Path> classes = Files.list(Path.of("target/test-classes/dev/annoop/packaged"))) {
      Files.writeString(
          zip.getPath("META-INF/MANIFEST.MF"),
          "Manifest-Version: 1.0\nMain-Class: dev.annoop.packaged.Tour\n");
      // With this folder the script unpacks the jar, as hadoop jar always does.
      Path folder = Files.createDirectories(zip.getPath("classes/dev/annoop/packaged"));
      for (Path file : classes.toList()) {
        Files.copy(file, folder.resolve(file.getFileName().toString()));
      }
    }
    Path work = Files.createDirectory(dir.resolve("work"));
    tour = Project.run(jar, work, Map.of("HADOOP_CLIENT", "shaded")).await();
  }

  @Test
  void everyFormatGoesThroughEveryOptionAndTool() {
    assertThat(tour.succeeded().out().lines())
        .containsAll(Stream.of(RowFormat.values()).map(format -> format + ": side files").toList())
        .hasSizeGreaterThan(30 * RowFormat.values().length);
  }

  @Test
  void noLibraryPrintsAWarning() {
    assertThat(tour.err()).doesNotContain("SLF4J", "log4j", "WARN");
  }

  /**
   * Hive's client comes from the cluster. The rest are annotations, and codecs that no manifest
   * has.
   */
  private static final Pattern ICEBERGS_OPTIONS =
      Pattern.compile(
          ".*/iceberg/shaded/.*"
              + " (org/(apache/(hadoop/hive|hive|thrift)|immutables|tukaani|brotli)|com/(google/j2objc|aayushatharva)|.*/compress/harmony)/.*");

  @Test
  void theJarLacksNoClassThatItNames() throws IOException {
    List<URL> jars = new ArrayList<>(List.of(JAR.toUri().toURL()));
    Path hadoop = Project.ROOT.resolve("example-jobs/target/hadoop-3.5.0-shaded.classpath");
    for (String jar : Files.readString(hadoop).strip().split(File.pathSeparator, -1)) {
      jars.add(Path.of(jar).toUri().toURL());
    }
    Map<String, Set<String>> lacking = new TreeMap<>();
    Map<String, Boolean> found = new HashMap<>();
    try (ZipFile jar = new ZipFile(JAR.toFile());
        URLClassLoader loader =
            new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      for (ZipEntry entry : Collections.list(jar.entries())) {
        if (entry.getName().matches("(?!META-INF/).*\\.class")) {
          for (String name : classesNamedBy(jar.getInputStream(entry))) {
            if (!ICEBERGS_OPTIONS.matcher(entry.getName() + " " + name).matches()
                && !found.computeIfAbsent(
                    name, key -> loader.getResource(key + ".class") != null)) {
              lacking
                  .computeIfAbsent(
                      entry.getName().replaceAll(".*/shaded/|[$.].*", ""), key -> new TreeSet<>())
                  .add(name);
            }
          }
        }
      }
    }
    assertThat(lacking)
        .containsOnlyKeys(
            // Brotli needs a native library, and such a file is refused by name.
            "orc/impl/BrotliCodec",
            // ORC's vectors come in one jar with these parts of Hive, which ORC never uses.
            "orc/storage/common/AcidMetaDataFile",
            "orc/storage/common/ValidReadTxnList",
            "orc/storage/common/io/CacheTag",
            "orc/storage/common/type/HiveIntervalDayTime");
  }

  /** From a class file's constant pool. */
  private static List<String> classesNamedBy(InputStream file) throws IOException {
    try (DataInputStream in = new DataInputStream(new BufferedInputStream(file))) {
      in.skipNBytes(8);
      String[] texts = new String[in.readUnsignedShort()];
      List<Integer> classes = new ArrayList<>();
      for (int i = 1; i < texts.length; i++) {
        switch (in.readUnsignedByte()) {
          case 1 -> texts[i] = in.readUTF();
          case 7 -> classes.add(in.readUnsignedShort());
          case 8, 16, 19, 20 -> in.skipNBytes(2);
          case 15 -> in.skipNBytes(3);
          case 5, 6 -> {
            // A long or a double takes two places.
            in.skipNBytes(8);
            i++;
          }
          default -> in.skipNBytes(4);
        }
      }
      return classes.stream()
          .map(index -> texts[index].replaceAll("^\\[+L|;$", ""))
          .filter(name -> !name.startsWith("["))
          .toList();
    }
  }
}
