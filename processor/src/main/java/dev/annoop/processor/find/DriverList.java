package dev.annoop.processor.find;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.Stream;
import javax.annotation.processing.Filer;
import javax.tools.StandardLocation;

/** The service file in which the launcher finds a jar's drivers. */
public final class DriverList {
  private static final String FILE = "META-INF/services/dev.annoop.runtime.driver.JobDriver";

  private final Filer filer;
  private final List<String> earlier;

  public DriverList(Filer filer) {
    this.filer = filer;
    this.earlier = read();
  }

  private List<String> read() {
    try (InputStream in =
        filer.getResource(StandardLocation.CLASS_OUTPUT, "", FILE).openInputStream()) {
      return new String(in.readAllBytes(), UTF_8).lines().filter(line -> !line.isBlank()).toList();
    } catch (IOException e) {
      return List.of();
    }
  }

  /** What an earlier compilation listed. */
  public List<String> earlier() {
    return earlier;
  }

  /** An empty list is written only to replace an earlier one. */
  public void write(Stream<String> drivers) throws IOException {
    String text = drivers.distinct().sorted().map(driver -> driver + "\n").collect(joining());
    if (!text.isEmpty() || !earlier.isEmpty()) {
      try (OutputStream out =
          filer.createResource(StandardLocation.CLASS_OUTPUT, "", FILE).openOutputStream()) {
        out.write(text.getBytes(UTF_8));
      }
    }
  }
}
