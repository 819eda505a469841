package dev.annoop.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * An engine's end of the pipe to an {@link Engine}. Each statement comes as a JSON string on a
 * line. Its answer is a line too: an array of rows, or a string that says why it failed. This class
 * is also compiled with each engine, so it uses none of the harness.
 */
public final class Answers {
  /** Runs a statement, and gives its rows in the form of {@link #plain}. */
  public interface Runner {
    Object rows(String statement) throws Exception;
  }

  /** Turns one of an engine's own values into a collection, a map or a value of the JDK. */
  public interface Unwrapper {
    Object unwrap(Object value) throws Exception;
  }

  private final PrintStream out = new PrintStream(System.out, true, UTF_8);

  /** Takes standard output for the answers, so create it before the engine can log there. */
  public Answers() {
    System.setOut(System.err);
  }

  /** Ends the process when the test's process closes the pipe. */
  public void serve(Runner engine) throws IOException {
    ObjectMapper json = new ObjectMapper();
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line; (line = in.readLine()) != null; ) {
      Object answer;
      try {
        answer = engine.rows(json.readValue(line, String.class));
      } catch (Exception e) {
        List<String> causes = new ArrayList<>();
        for (Throwable cause = e; cause != null; cause = cause.getCause()) {
          causes.add(cause.toString());
        }
        answer = String.join("\n", causes);
      }
      out.println(json.writeValueAsString(answer));
    }
    System.exit(0);
  }

  /** Gives nothing but lists, maps, text and null. Bytes are Base64. */
  public static Object plain(Object own, Unwrapper engine) throws Exception {
    Object value = own == null ? null : engine.unwrap(own);
    if (value instanceof Object[] array) {
      value = Arrays.asList(array);
    }
    if (value instanceof Collection<?> elements) {
      List<Object> list = new ArrayList<>();
      for (Object element : elements) {
        list.add(plain(element, engine));
      }
      return list;
    }
    if (value instanceof Map<?, ?> entries) {
      Map<String, Object> map = new TreeMap<>();
      for (Map.Entry<?, ?> entry : entries.entrySet()) {
        map.put(String.valueOf(entry.getKey()), plain(entry.getValue(), engine));
      }
      return map;
    }
    if (value instanceof byte[] bytes) {
      return Base64.getEncoder().encodeToString(bytes);
    }
    if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    }
    return value == null ? null : value.toString();
  }
}
