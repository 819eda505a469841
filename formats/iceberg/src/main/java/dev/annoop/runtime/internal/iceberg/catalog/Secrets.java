package dev.annoop.runtime.internal.iceberg.catalog;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** What a catalog's settings hold that no message may show. */
final class Secrets {

  private static final Pattern KEY =
      Pattern.compile("(?i).*(password|secret|token|credential|key|^header\\..*)");

  private static final Pattern IN_ADDRESS =
      Pattern.compile("(?i)(?:password|pwd|secret|token)=([^&;]+)|//[^/:@]*:([^/@]+)@");

  private final List<String> secrets = new ArrayList<>();

  Secrets(Map<String, String> settings) {
    settings.forEach(
        (key, value) -> {
          if (KEY.matcher(key).matches()) {
            // A credential is an id and a secret, and a header a scheme and a token.
            secrets.add(value);
            secrets.add(value.replaceFirst("^[^: ]*[: ]", ""));
          }
          IN_ADDRESS
              .matcher(value)
              .results()
              .forEach(found -> secrets.add(found.group(found.group(1) == null ? 2 : 1)));
        });
    secrets.removeIf(String::isEmpty);
  }

  boolean isEmpty() {
    return secrets.isEmpty();
  }

  String hideIn(String message) {
    return secrets.stream().reduce(message, (text, secret) -> text.replace(secret, "***"));
  }
}
