package dev.annoop.runtime.internal.input.list;

import dev.annoop.internal.Glob;
import dev.annoop.runtime.internal.settings.Copyable;
import java.io.IOException;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathFilter;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/** Chooses which listed files a job reads. Tasks do not list, so most of it is transient. */
public final class FileFilter extends Copyable<FileFilter> implements Serializable {
  /** Knows which folders and files cannot hold a wanted record. */
  public interface Pruner {
    /**
     * Takes the end of a path, from the first folder that can name a partition. A folder's ends in
     * a slash.
     */
    boolean mayHold(String partitionPath) throws IOException;
  }

  /** Chooses among the files that the filters have left. */
  public interface Chooser {
    /**
     * Takes the input's arguments, its files, and the identities of those that were filtered out.
     */
    List<ListedFile> choose(List<String> arguments, List<ListedFile> files, Set<String> filtered)
        throws IOException;
  }

  private static final long serialVersionUID = 1L;

  public transient List<String> include = Collections.emptyList();
  public transient List<String> exclude = Collections.emptyList();
  public transient @Nullable Pattern regex;
  public transient @Nullable Class<?> filterClass;

  public transient @Nullable Chooser chooser;
  public transient @Nullable Pruner pruner;

  /** Null leaves it to Hadoop's key. */
  public @Nullable Boolean recursive;

  /** Whether the files of Delta tables and their like are read as if they had no log. */
  public boolean bareFiles;

  boolean skipsBadFiles;
  private transient Predicate<String> included = path -> true;
  private transient Predicate<String> excluded = path -> false;
  private transient @Nullable PathFilter filter;

  public void compile(boolean skipping) {
    skipsBadFiles = skipping;
    included = include.stream().map(Glob::filter).reduce(Predicate::or).orElse(path -> true);
    excluded = exclude.stream().map(Glob::filter).reduce(Predicate::or).orElse(path -> false);
  }

  public boolean isRecursive() {
    return !Boolean.FALSE.equals(recursive);
  }

  /** Whether any glob or regex is set. Hadoop's own listing knows nothing of those. */
  public boolean hasPatterns() {
    return !include.isEmpty() || !exclude.isEmpty() || regex != null;
  }

  boolean accepts(String path, String relative, Configuration conf) {
    if (filter == null && filterClass != null) {
      filter = (PathFilter) ReflectionUtils.newInstance(filterClass, conf);
    }
    return included.test(relative)
        && !excludes(relative)
        && (regex == null || regex.matcher(path).find())
        && (filter == null || filter.accept(new Path(path)));
  }

  boolean excludes(String relative) {
    return excluded.test(relative);
  }
}
