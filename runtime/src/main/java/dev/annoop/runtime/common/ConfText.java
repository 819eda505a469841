package dev.annoop.runtime.common;

import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Carries any string through a {@link Configuration} unchanged. Hadoop expands <code>${...}</code>,
 * drops empty values, and cannot read back control characters from job.xml.
 */
public final class ConfText {
  private static final String PROTECTED = "annoop.text.";

  private ConfText() {}

  public static void set(Configuration conf, String key, String text) {
    StringBuilder safe = new StringBuilder("'");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c > ' ' && c < 127 && c != '$' && c != '%') {
        safe.append(c);
      } else {
        safe.append('%').append(Integer.toHexString(0x10000 | c), 1, 5);
      }
    }
    conf.set(key, safe.toString());
  }

  public static @Nullable String get(Configuration conf, String key) {
    String safe = conf.getRaw(key);
    if (safe == null || !safe.startsWith("'")) {
      return safe;
    }
    StringBuilder text = new StringBuilder();
    int i = 1;
    while (i < safe.length()) {
      char c = safe.charAt(i++);
      if (c == '%') {
        c = (char) Integer.parseInt(safe.substring(i, i + 4), 16);
        i += 4;
      }
      text.append(c);
    }
    return text.toString();
  }

  public static String get(Configuration conf, String key, String otherwise) {
    String text = get(conf, key);
    return text == null ? otherwise : text;
  }

  /** Moves one of Hadoop's own settings out of harm's way, if job.xml could not hold it. */
  public static void protect(Configuration conf, String key) {
    String value = conf.getRaw(key);
    if (value != null && (value.isEmpty() || !fitsXml(value))) {
      set(conf, PROTECTED + key, value);
      conf.unset(key);
    }
  }

  /** Reads a setting that {@link #protect} may have moved. */
  public static String getProtected(Configuration conf, String key, String otherwise) {
    return get(conf, PROTECTED + key, conf.get(key, otherwise));
  }

  public static boolean fitsXml(String value) {
    return value.chars().allMatch(c -> c >= ' ' ? c < 0xFFFE : c == '\t' || c == '\n' || c == '\r');
  }

  /** Whether a key was set by anything but Hadoop's bundled defaults. */
  public static boolean isSetByUser(Configuration conf, String key) {
    String[] sources = conf.getPropertySources(key);
    return conf.getRaw(key) != null && (sources == null || !sources[0].endsWith("-default.xml"));
  }
}
