package dev.annoop.runtime.internal.hadoop.isolate;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.Set;

/**
 * Replaces {@code System}'s two methods in isolated classes. The JVM lets only one class loader
 * load a file, so each loads a copy, which also has static data of its own.
 */
public final class NativeLibraries {
  private static final Set<File> LOADED = new HashSet<>();

  private NativeLibraries() {}

  public static void loadLibrary(String name) throws IOException {
    String folders = System.getProperty("java.library.path", "");
    for (String folder : folders.split(File.pathSeparator, -1)) {
      File file = new File(folder.isEmpty() ? "." : folder, System.mapLibraryName(name));
      if (file.isFile()) {
        load(file.getAbsolutePath());
        return;
      }
    }
    System.loadLibrary(name);
  }

  public static synchronized void load(String path) throws IOException {
    File file = new File(path).getCanonicalFile();
    if (!new File(path).isAbsolute() || !file.isFile()) {
      // For the JVM's own error.
      System.load(path);
    } else if (!LOADED.contains(file)) {
      try {
        loadCopy(file);
      } catch (UnsatisfiedLinkError e) {
        loadWithNeighbours(file);
      }
      LOADED.add(file);
    }
  }

  /** Loads the original first, so that a copy finds the libraries that lie beside it. */
  private static void loadWithNeighbours(File file) throws IOException {
    try {
      System.load(file.getPath());
    } catch (UnsatisfiedLinkError taken) {
      loadCopy(file);
    }
  }

  private static void loadCopy(File file) throws IOException {
    File copy = Files.createTempFile("annoop-", "-" + file.getName()).toFile();
    try {
      Files.write(copy.toPath(), Files.readAllBytes(file.toPath()));
      System.load(copy.getAbsolutePath());
    } finally {
      if (!copy.delete()) {
        copy.deleteOnExit();
      }
    }
  }
}
