package dev.annoop.runtime.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.hadoop.UserPaths;
import java.io.File;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.math.BigInteger;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.security.CodeSource;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;

/** Hashes of a job's code and files, which tell whether a kept step may be reused. */
final class Fingerprints {
  private final Map<File, String> known = new HashMap<>();

  /**
   * Covers each jar on the class path or shipped, and each folder that one of the job's classes is
   * from.
   */
  String ofCode(JobPlan plan) throws IOException {
    Set<String> hashes = new TreeSet<>();
    Set<File> places = new HashSet<>();
    for (Path read : plan.filesRead) {
      if (isJar(read) && UserPaths.isLocal(read.toString())) {
        places.add(UserPaths.toFile(read.toString()));
      } else if (isJar(read)) {
        hashes.add(stamp(read.getFileSystem(plan.base.getConfiguration()).getFileStatus(read)));
      }
    }
    for (String entry : System.getProperty("java.class.path", "").split(File.pathSeparator, -1)) {
      places.add(new File(entry));
    }
    for (ClassLoader loader = plan.driver.getClassLoader();
        loader != null;
        loader = loader.getParent()) {
      if (loader instanceof URLClassLoader) {
        Stream.of(((URLClassLoader) loader).getURLs())
            .forEach(url -> fileOf(url).ifPresent(places::add));
      }
    }
    // Another folder on a class path may be the working directory, with the data in it.
    places.removeIf(place -> !place.isFile());
    for (Class<?> type : classesOf(plan)) {
      CodeSource source = type.getProtectionDomain().getCodeSource();
      Optional<File> place =
          Optional.ofNullable(source).map(CodeSource::getLocation).flatMap(Fingerprints::fileOf);
      place.ifPresent(places::add);
      if (!place.isPresent() && type.getClassLoader() != null) {
        // Its bytes are nowhere to be read, so it counts as changed.
        hashes.add(UUID.randomUUID().toString());
      }
    }
    for (File place : places) {
      if (!known.containsKey(place)) {
        known.put(place, place.isDirectory() ? ofFolder(place) : ofJar(place));
      }
      hashes.add(known.get(place));
    }
    return ofLines(hashes.stream());
  }

  static boolean isJar(Path file) {
    return file.getName().endsWith(".jar");
  }

  static String stamp(FileStatus file) {
    return file.getPath() + " " + file.getLen() + " " + file.getModificationTime();
  }

  /** Serialising the plan meets every class that it names. */
  private static List<Class<?>> classesOf(JobPlan plan) throws IOException {
    List<Class<?>> classes = new ArrayList<>(Collections.singleton(plan.driver));
    try (ObjectOutputStream out =
        new ObjectOutputStream(new IOUtils.NullOutputStream()) {
          @Override
          protected void annotateClass(Class<?> type) {
            classes.add(type);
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
      return ofLines(zip.stream().map(entry -> entry.getName() + " " + entry.getCrc()));
    } catch (ZipException e) {
      // The JVM loads nothing from such a file either.
      return "";
    }
  }

  private static String ofFolder(File folder) throws IOException {
    MessageDigest digest = sha256();
    try (Stream<java.nio.file.Path> files = Files.walk(folder.toPath())) {
      for (java.nio.file.Path file :
          files.filter(Files::isRegularFile).sorted().collect(toList())) {
        IOUtils.copyBytes(
            Files.newInputStream(file),
            new DigestOutputStream(new IOUtils.NullOutputStream(), digest),
            64 * 1024,
            true);
      }
    }
    return hex(digest);
  }

  static String ofLines(Stream<String> lines) {
    MessageDigest digest = sha256();
    lines.forEachOrdered(line -> digest.update((line.length() + ":" + line).getBytes(UTF_8)));
    return hex(digest);
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }

  private static String hex(MessageDigest digest) {
    return String.format("%064x", new BigInteger(1, digest.digest()));
  }
}
