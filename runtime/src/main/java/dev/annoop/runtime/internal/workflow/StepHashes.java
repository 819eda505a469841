package dev.annoop.runtime.internal.workflow;

import dev.annoop.runtime.internal.files.Stamps;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.plan.JobPlan;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectOutputStream;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;

/** Hashes of a job's code and files, which tell whether a kept step may be reused. */
final class StepHashes {
  private final Map<List<Object>, String> known = new HashMap<>();

  /**
   * Covers the class path, the jars that are shipped, and wherever the job's own classes are from.
   */
  String ofCode(JobPlan plan) throws IOException {
    // In order, since the first place that has a class gives it.
    List<String> hashes = new ArrayList<>();
    Set<File> places = new LinkedHashSet<>();
    for (Path read : plan.shipment.filesRead) {
      if (isJar(read) && UserPaths.isLocal(read.toString())) {
        places.add(UserPaths.toFile(read.toString()));
      } else if (isJar(read)) {
        hashes.addAll(Stamps.ofAll(read, plan.base.getConfiguration()));
      }
    }
    places.addAll(classPath(plan.driver));
    // The working directory is often on a class path by accident, and may hold any amount of data.
    File working = new File("").getCanonicalFile();
    for (File place : new ArrayList<>(places)) {
      if (!place.exists() || place.getCanonicalFile().equals(working)) {
        places.remove(place);
      }
    }
    Set<File> own = new LinkedHashSet<>();
    for (Class<?> type : classesOf(plan)) {
      CodeSource source = type.getProtectionDomain().getCodeSource();
      Optional<File> place =
          Optional.ofNullable(source).map(CodeSource::getLocation).flatMap(StepHashes::fileOf);
      place.ifPresent(own::add);
      if (!place.isPresent() && type.getClassLoader() != null) {
        // Its bytes are nowhere to be read, so it counts as changed.
        hashes.add(UUID.randomUUID().toString());
      }
    }
    places.addAll(own);
    for (File place : places) {
      List<Object> key = Arrays.asList(place, place.isDirectory() && own.contains(place));
      if (!known.containsKey(key)) {
        known.put(key, place.isDirectory() ? ofFolder(place, own.contains(place)) : ofJar(place));
      }
      hashes.add(known.get(key));
    }
    return Stamps.hash(hashes.stream());
  }

  private static List<File> classPath(Class<?> driver) {
    List<File> places = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path", "").split(File.pathSeparator, -1)) {
      places.add(new File(entry));
    }
    for (ClassLoader loader = driver.getClassLoader();
        loader != null;
        loader = loader.getParent()) {
      if (loader instanceof URLClassLoader) {
        Stream.of(((URLClassLoader) loader).getURLs())
            .forEach(url -> fileOf(url).ifPresent(places::add));
      }
    }
    return places;
  }

  /** Leaves out Hadoop's defaults, which are loaded only as its classes are. */
  static String ofSettings(Configuration conf) {
    Set<String> settings = new TreeSet<>();
    for (Map.Entry<String, String> entry : conf) {
      String[] sources = conf.getPropertySources(entry.getKey());
      if (sources == null
          || Stream.of(sources).noneMatch(source -> source.endsWith("-default.xml"))) {
        settings.add(entry.getKey() + "=" + entry.getValue());
      }
    }
    return Stamps.hash(settings.stream());
  }

  static boolean isJar(Path file) {
    return file.getName().endsWith(".jar");
  }

  /** Serialising the plan meets every class that it names. */
  private static List<Class<?>> classesOf(JobPlan plan) throws IOException {
    List<Class<?>> classes = new ArrayList<>(Collections.singleton(plan.driver));
    try (ObjectOutputStream out =
        new ObjectOutputStream(new IOUtils.NullOutputStream()) {
          @Override
          protected void annotateClass(Class<?> type) {
            // An array's class comes from no place.
            if (!type.isArray()) {
              classes.add(type);
            }
          }
        }) {
      out.writeObject(plan.spec);
    }
    return classes;
  }

  private static Optional<File> fileOf(URL url) {
    try {
      return url.getProtocol().equals("file")
          ? Optional.of(new File(url.toURI()))
          : Optional.empty();
    } catch (URISyntaxException e) {
      return Optional.of(new File(url.getPath()));
    }
  }

  /** A jar lists a checksum for each entry, so that even Hadoop's hundreds are quick to hash. */
  private static String ofJar(File jar) throws IOException {
    try (ZipFile zip = new ZipFile(jar)) {
      return Stamps.hash(zip.stream().map(entry -> entry.getName() + " " + entry.getCrc()));
    } catch (ZipException e) {
      // The JVM loads nothing from such a file either.
      return "";
    }
  }

  /**
   * A folder that none of the job's own classes are from may hold Hadoop's logs, so only its
   * classes count.
   */
  private static String ofFolder(File folder, boolean isOwn) throws IOException {
    SortedSet<java.nio.file.Path> files = new TreeSet<>();
    Files.walkFileTree(
        folder.toPath(),
        EnumSet.of(FileVisitOption.FOLLOW_LINKS),
        Integer.MAX_VALUE,
        new SimpleFileVisitor<java.nio.file.Path>() {
          @Override
          public FileVisitResult visitFile(java.nio.file.Path file, BasicFileAttributes about) {
            if (about.isRegularFile() && (isOwn || file.toString().endsWith(".class"))) {
              files.add(file);
            }
            return FileVisitResult.CONTINUE;
          }

          /** The JVM cannot load from there either. */
          @Override
          public FileVisitResult visitFileFailed(java.nio.file.Path file, IOException e) {
            return FileVisitResult.CONTINUE;
          }
        });
    List<String> hashes = new ArrayList<>();
    for (java.nio.file.Path file : files) {
      try (InputStream in = Files.newInputStream(file)) {
        hashes.add(folder.toPath().relativize(file) + " " + DigestUtils.sha256Hex(in));
      }
    }
    return Stamps.hash(hashes.stream());
  }
}
