package dev.annoop.runtime.internal.listing;

import dev.annoop.internal.Glob;
import dev.annoop.runtime.internal.spec.InputSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathFilter;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/** The rules that choose which listed files a job reads. */
public final class Selection {
  private final List<Predicate<String>> includes = new ArrayList<>();
  private final List<Predicate<String>> excludes = new ArrayList<>();
  private final @Nullable Pattern regex;
  private final @Nullable PathFilter filter;
  final boolean recursive;
  final boolean skipsBadFiles;
  final boolean bareFiles;

  public Selection(InputSpec input, Configuration conf) {
    input.include.forEach(glob -> includes.add(Glob.filter(glob)));
    input.exclude.forEach(glob -> excludes.add(Glob.filter(glob)));
    this.regex = input.regex;
    this.filter =
        input.filter == null ? null : (PathFilter) ReflectionUtils.newInstance(input.filter, conf);
    this.recursive = input.recursive;
    this.bareFiles = input.bareFiles;
    this.skipsBadFiles = input.badFiles.isOn();
  }

  /** Whether any glob or regex is set. Hadoop's own listing knows nothing of those. */
  public boolean hasPatterns() {
    return !includes.isEmpty() || !excludes.isEmpty() || regex != null;
  }

  boolean accepts(String path, String relative) {
    return (includes.isEmpty() || includes.stream().anyMatch(test -> test.test(relative)))
        && !excludes(relative)
        && (regex == null || regex.matcher(path).find())
        && (filter == null || filter.accept(new Path(path)));
  }

  boolean excludes(String relative) {
    return excludes.stream().anyMatch(test -> test.test(relative));
  }
}
