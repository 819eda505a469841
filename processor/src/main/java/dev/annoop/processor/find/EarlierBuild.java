package dev.annoop.processor.find;

import static java.util.stream.Collectors.toSet;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import javax.annotation.processing.Filer;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.tools.StandardLocation;

/**
 * What an earlier compilation left in the class output. An IDE or an incremental build compiles
 * only some classes, and the jobs must come out as they would from all of them.
 */
public final class EarlierBuild {
  private final Filer filer;
  private final Elements elements;
  private final List<String> drivers;

  public EarlierBuild(ProcessingEnvironment environment, List<String> drivers) {
    this.filer = environment.getFiler();
    this.elements = environment.getElementUtils();
    this.drivers = drivers;
  }

  /** The earlier drivers that the compiler cannot see, so that their jobs cannot be found again. */
  public List<String> driversOutOfSight() {
    return drivers.stream()
        .filter(driver -> elements.getTypeElement(driver) == null && isCompiled(driver))
        .toList();
  }

  /** The compiled classes in the packages of the earlier drivers, and of these sources. */
  public Set<String> neighbours(Set<? extends Element> roots) {
    Set<String> packages = new TreeSet<>();
    drivers.forEach(
        driver -> packages.add(driver.substring(0, Math.max(0, driver.lastIndexOf('.')))));
    Set<String> sources = new HashSet<>();
    for (TypeElement type : ElementFilter.typesIn(roots)) {
      packages.add(elements.getPackageOf(type).getQualifiedName().toString());
      sources.add(type.getQualifiedName().toString());
    }
    return packages.stream()
        .flatMap(this::compiledIn)
        .filter(name -> !sources.contains(name))
        .collect(toSet());
  }

  /**
   * Asking the compiler for a package's members would make it load each source file there by that
   * file's name, and so load twice any file that has no class of its own name.
   */
  private Stream<String> compiledIn(String packageName) {
    try {
      URI inside =
          filer
              .getResource(StandardLocation.CLASS_OUTPUT, packageName, "package-info.class")
              .toUri();
      String[] files =
          "file".equals(inside.getScheme()) ? new File(inside).getParentFile().list() : null;
      return Arrays.stream(files == null ? new String[0] : files)
          .filter(file -> file.matches("[^$-]+\\.class"))
          .map(
              file ->
                  (packageName.isEmpty() ? "" : packageName + ".") + file.replace(".class", ""));
    } catch (IOException | IllegalArgumentException e) {
      // Eclipse's compiler gives no address for a missing file, and does not load files twice.
      return Stream.ofNullable(elements.getPackageElement(packageName))
          .flatMap(found -> ElementFilter.typesIn(found.getEnclosedElements()).stream())
          .map(type -> type.getQualifiedName().toString())
          .filter(this::isCompiled);
    }
  }

  private boolean isCompiled(String name) {
    try {
      filer
          .getResource(StandardLocation.CLASS_OUTPUT, "", name.replace('.', '/') + ".class")
          .openInputStream()
          .close();
      return true;
    } catch (IOException | IllegalArgumentException e) {
      return false;
    }
  }
}
