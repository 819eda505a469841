package dev.annoop.internal;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Hadoop's glob syntax, plus {@code **} for any number of folders. */
public final class Glob {
  private static final int MOST_ALTERNATIVES = 100_000;

  /** One part of a glob between slashes. */
  public static final class Step {
    /** The name if the step has no wildcard, and otherwise "". */
    public final String literal;

    public final boolean anyDepth;
    private final Pattern pattern;

    private Step(String literal, boolean anyDepth, Pattern pattern) {
      this.literal = literal;
      this.anyDepth = anyDepth;
      this.pattern = pattern;
    }

    public boolean matches(String name) {
      return pattern.matcher(name).matches();
    }
  }

  public final List<Step> steps = new ArrayList<>();

  /**
   * Parses a glob that has no braces.
   *
   * @param anyCaseSuffix whether an ending such as {@code .txt} also matches {@code .TXT}
   */
  public Glob(String glob, boolean anyCaseSuffix) {
    String[] parts = glob.split("/", -1);
    for (int i = 0; i < parts.length; i++) {
      if (!parts[i].isEmpty()) {
        steps.add(step(parts[i], anyCaseSuffix && i == parts.length - 1));
      }
    }
  }

  /** The test of an {@code include} or {@code exclude} glob, for a path below the input folder. */
  public static Predicate<String> filter(String typed) {
    if (typed.isEmpty()) {
      throw malformed(typed, "it is empty");
    }
    List<Predicate<String>> tests = new ArrayList<>();
    for (String choice : expandBraces(typed)) {
      String relative = choice.startsWith("./") ? choice.substring(2) : choice;
      Glob glob = new Glob(choice.endsWith("/") ? relative + "**" : relative, true);
      boolean byName = !choice.contains("/");
      tests.add(
          path ->
              glob.matches(
                  path.substring(byName ? path.lastIndexOf('/') + 1 : 0).split("/", -1), false));
    }
    return path -> tests.stream().anyMatch(test -> test.test(path));
  }

  private static Step step(String part, boolean anyCaseSuffix) {
    StringBuilder regex = new StringBuilder();
    StringBuilder literal = new StringBuilder();
    boolean wild = false;
    // Where in the regex the first dot after the last wildcard is; with no wildcard, the last dot.
    int suffix = -1;
    int i = 0;
    while (i < part.length()) {
      int c = part.codePointAt(i);
      int next = i + Character.charCount(c);
      if (c == '*' || c == '?') {
        wild = true;
        suffix = -1;
        regex.append(c == '*' ? ".*" : ".");
      } else if (c == '[') {
        wild = true;
        suffix = -1;
        next = endOfSet(part, i);
        regex.append(part.substring(i, next).replaceFirst("^\\[!", "[^"));
      } else {
        if (c == '\\') {
          if (next == part.length()) {
            throw malformed(part, "it ends in a backslash");
          }
          c = part.codePointAt(next);
          next += Character.charCount(c);
        }
        if (c == '.' && (suffix < 0 || !wild)) {
          suffix = regex.length();
        }
        literal.appendCodePoint(c);
        regex.append("\\x{").append(Integer.toHexString(c)).append('}');
      }
      i = next;
    }
    if (anyCaseSuffix && suffix >= 0) {
      regex.insert(suffix, "(?i)");
    }
    try {
      Pattern pattern = Pattern.compile(regex.toString(), Pattern.DOTALL);
      return new Step(wild ? "" : literal.toString(), part.equals("**"), pattern);
    } catch (PatternSyntaxException e) {
      throw malformed(part, e.getDescription());
    }
  }

  private static int endOfSet(String glob, int open) {
    for (int i = open + 1; i < glob.length(); i += glob.charAt(i) == '\\' ? 2 : 1) {
      if (glob.charAt(i) == ']' && i > open + 1) {
        return i + 1;
      }
    }
    throw malformed(glob, "a [ is not closed");
  }

  /** Whether the glob matches these names, or with {@code orAbove} any folder on their way. */
  public boolean matches(String[] names, boolean orAbove) {
    // reached[n] says that the steps so far can use up exactly n names.
    boolean[] reached = new boolean[names.length + 1];
    reached[0] = true;
    for (Step step : steps) {
      boolean[] next = new boolean[reached.length];
      for (int n = 0; n < reached.length; n++) {
        next[n] =
            step.anyDepth
                ? reached[n] || (n > 0 && next[n - 1])
                : n > 0 && reached[n - 1] && step.matches(names[n - 1]);
      }
      reached = next;
    }
    for (int n = orAbove ? 0 : names.length; n < reached.length; n++) {
      if (reached[n]) {
        return true;
      }
    }
    return false;
  }

  /** Splits at the commas that are outside braces and sets. */
  public static List<String> splitAtCommas(String text) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    for (int i = 0; i < text.length(); i = skip(text, i)) {
      if (text.charAt(i) == ',') {
        parts.add(text.substring(start, i));
        start = i + 1;
      }
    }
    parts.add(text.substring(start));
    return parts;
  }

  /** Turns <code>a{b,c}</code> into {@code ab} and {@code ac}. */
  public static List<String> expandBraces(String glob) {
    for (int i = 0; i < glob.length(); i = skip(glob, i)) {
      if (glob.charAt(i) == '{') {
        int end = skip(glob, i);
        List<String> expanded = new ArrayList<>();
        for (String choice : splitAtCommas(glob.substring(i + 1, end - 1))) {
          expanded.addAll(expandBraces(glob.substring(0, i) + choice + glob.substring(end)));
          if (expanded.size() > MOST_ALTERNATIVES) {
            throw malformed(glob, "its braces give over 100,000 paths");
          }
        }
        return expanded;
      }
    }
    return new ArrayList<>(Collections.singleton(glob));
  }

  /** The index after the character, escape, set or brace group at {@code i}. */
  private static int skip(String glob, int i) {
    switch (glob.charAt(i)) {
      case '\\':
        return i + 2;
      case '[':
        return endOfSet(glob, i);
      case '{':
        for (int j = i + 1; j < glob.length(); j = skip(glob, j)) {
          if (glob.charAt(j) == '}') {
            return j + 1;
          }
        }
        throw malformed(glob, "a { is not closed");
      default:
        return i + 1;
    }
  }

  private static Malformed malformed(String glob, String reason) {
    return new Malformed("'" + glob + "' is not a valid glob: " + reason + ".");
  }

  /** A glob that cannot be parsed. */
  public static final class Malformed extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    private Malformed(String message) {
      super(message);
    }
  }
}
