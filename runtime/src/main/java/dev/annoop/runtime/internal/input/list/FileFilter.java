package dev.annoop.runtime.internal.input.list;

import dev.annoop.internal.Glob;
import dev.annoop.runtime.internal.settings.Copyable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.jspecify.annotations.Nullable;

/** Which of the listed files a job reads. */
public final class FileFilter {
  /** Knows which folders and files cannot hold a wanted record. */
  public interface Pruner {
    Pruner NONE = path -> true;

    /**
     * Whether a file or a folder may hold one.
     *
     * @param partitionPath from the first folder that can name a partition; a folder's ends in a
     *     slash
     */
    boolean mayHold(String partitionPath) throws IOException;
  }

  public final boolean recursive;
  public final boolean skipsBadFiles;

  /** Each glob and regex, after its kind. Hadoop's own listing knows nothing of those. */
  public final List<String> patterns = new ArrayList<>();

  /** Whether the files of Delta tables and their like are read as if they had no log. */
  final boolean bareFiles;

  final @Nullable Class<?> filterClass;
  private final Predicate<String> included;
  private final Predicate<String> excluded;
  private final @Nullable Pattern regex;

  /** The attributes of {@code @InputFiles}, and then the options that overrule them. */
  public static final class Builder extends Copyable<Builder> {
    public List<String> include = Collections.emptyList();
    public List<String> exclude = Collections.emptyList();
    public @Nullable Pattern regex;
    public @Nullable Class<?> filterClass;

    /** Null leaves it to Hadoop's key. */
    public @Nullable Boolean recursive;

    public boolean bareFiles;
    public boolean skipsBadFiles;

    /** Throws {@link IllegalArgumentException} for a bad glob. */
    public FileFilter build() {
      return new FileFilter(this);
    }
  }

  private FileFilter(Builder given) {
    recursive = !Boolean.FALSE.equals(given.recursive);
    skipsBadFiles = given.skipsBadFiles;
    given.include.forEach(glob -> patterns.add("include " + glob));
    given.exclude.forEach(glob -> patterns.add("exclude " + glob));
    if (given.regex != null) {
      patterns.add("regex " + given.regex);
    }
    bareFiles = given.bareFiles;
    filterClass = given.filterClass;
    included = given.include.stream().map(Glob::filter).reduce(Predicate::or).orElse(path -> true);
    excluded = given.exclude.stream().map(Glob::filter).reduce(Predicate::or).orElse(path -> false);
    regex = given.regex;
  }

  public static FileFilter all(boolean bareFiles) {
    Builder all = new Builder();
    all.bareFiles = bareFiles;
    return all.build();
  }

  /** What Hadoop's own keys say. */
  public static FileFilter of(Configuration conf, boolean bareFiles) {
    Builder keys = new Builder();
    keys.bareFiles = bareFiles;
    keys.filterClass = conf.getClass(FileInputFormat.PATHFILTER_CLASS, null);
    keys.recursive = conf.getBoolean(FileInputFormat.INPUT_DIR_RECURSIVE, true);
    return keys.build();
  }

  boolean includes(String relative) {
    return included.test(relative);
  }

  boolean passes(String path, String relative) {
    return !excludes(relative) && (regex == null || regex.matcher(path).find());
  }

  boolean excludes(String relative) {
    return excluded.test(relative);
  }
}
