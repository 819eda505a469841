package dev.annoop.runtime.listing;

import dev.annoop.runtime.common.Refusal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathFilter;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/** The rules that choose which listed files a job reads. */
public final class Selection {
  private final List<Predicate<String>> includes = new ArrayList<>();
  private final List<Predicate<String>> excludes = new ArrayList<>();
  private final @Nullable Pattern regex;
  private final @Nullable PathFilter filter;
  final boolean recursive;

  /** The path filter and recursion come from Hadoop's own keys in {@code conf}. */
  public Selection(
      Configuration conf, List<String> include, List<String> exclude, @Nullable Pattern regex)
      throws Refusal {
    compile(include, includes);
    compile(exclude, excludes);
    this.regex = regex;
    Class<? extends PathFilter> type =
        conf.getClass(FileInputFormat.PATHFILTER_CLASS, null, PathFilter.class);
    this.filter = type == null ? null : ReflectionUtils.newInstance(type, conf);
    this.recursive = conf.getBoolean(FileInputFormat.INPUT_DIR_RECURSIVE, true);
  }

  public static Selection of(Configuration conf) throws Refusal {
    return new Selection(conf, Collections.emptyList(), Collections.emptyList(), null);
  }

  private static void compile(List<String> globs, List<Predicate<String>> tests) throws Refusal {
    for (String typed : globs) {
      for (String choice : Glob.expandBraces(typed)) {
        String relative = choice.startsWith("./") ? choice.substring(2) : choice;
        Glob glob = new Glob(choice.endsWith("/") ? relative + "**" : relative, true);
        if (choice.contains("/")) {
          tests.add(path -> glob.matches(path.split("/", -1), false));
        } else {
          tests.add(
              path ->
                  glob.matches(new String[] {path.substring(path.lastIndexOf('/') + 1)}, false));
        }
      }
    }
  }

  /** Whether any glob or regex is set. Hadoop's own listing knows nothing of those. */
  public boolean hasPatterns() {
    return !includes.isEmpty() || !excludes.isEmpty() || regex != null;
  }

  boolean accepts(String path, String relative) {
    return (includes.isEmpty() || includes.stream().anyMatch(test -> test.test(relative)))
        && excludes.stream().noneMatch(test -> test.test(relative))
        && (regex == null || regex.matcher(path).find())
        && (filter == null || filter.accept(new Path(path)));
  }

  static boolean isHidden(String name) {
    return name.startsWith("_") || name.startsWith(".") || name.endsWith("._COPYING_");
  }
}
