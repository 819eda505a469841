package dev.annoop.runtime.internal.files;

import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a file's name says of it, by the habits of Hadoop and its neighbours. */
public final class FileNames {
  private static final Pattern OF_TASK =
      Pattern.compile("(?s)(.*-[mr]|(.*/)?\\.?part)-[0-9]{5,6}([./].*)?");

  /** What follows the name of a file that is not yet, or no longer, part of an output. */
  public static final String ASIDE = "._ASIDE_";

  /** How the marks of a half-swapped folder start. Globs such as {@code part-*} must match them. */
  public static final String HALF_COMPACTED = "part-HALF-COMPACTED-run-compact-again-";

  public static final String HALF_REPLACED = "part-HALF-REPLACED-run-the-job-again-";

  /** What the name of every run's work folder starts with. */
  public static final String WORK_PREFIX = "_annoop-";

  /** What a work folder's name ends with if readers of the output need not wait for the run. */
  public static final String SHARED_SUFFIX = "-shared";

  /** The prefix of a private folder that a run keeps in its output's encryption zone. */
  public static final String SCRATCH_PREFIX = ".annoop-";

  private static final String CHECKSUM = ".crc";

  private static final Pattern APPENDED = Pattern.compile(".*[-.]([0-9a-f]{19})([-.].*)?");

  /** The usual suffixes of a file that is still being written or fetched. */
  private static final Pattern UNFINISHED =
      Pattern.compile(
          "(?i)\\.(tmp|temp|part|partial|filepart|crdownload|download|uploading|in-?progress"
              + "|pending)");

  private FileNames() {}

  /** The path that a file will have once it is finished. */
  public static String withoutUnfinished(String path) {
    int dot = path.lastIndexOf('.');
    return dot > 0 && UNFINISHED.matcher(path).region(dot, path.length()).matches()
        ? path.substring(0, dot)
        : path;
  }

  /**
   * The path under which a file waits in a work folder. Some readers glob into hidden folders, so a
   * name there must not end in the suffix of a format.
   */
  public static String aside(String path) {
    int name = path.lastIndexOf('/') + 1;
    int end = endBeforeChecksum(path);
    return path.lastIndexOf('.', end - 1) > name
        ? path.substring(0, end) + ASIDE + path.substring(end)
        : path;
  }

  /** Undoes {@link #aside}, and leaves any other path as it is. */
  public static String restored(String path) {
    int end = endBeforeChecksum(path);
    return path.startsWith(ASIDE, end - ASIDE.length())
        ? path.substring(0, end - ASIDE.length()) + path.substring(end)
        : path;
  }

  private static int endBeforeChecksum(String path) {
    return path.length() - (isChecksum(nameOf(path)) ? CHECKSUM.length() : 0);
  }

  public static boolean isSwapMark(String name) {
    return name.startsWith(HALF_COMPACTED) || name.startsWith(HALF_REPLACED);
  }

  public static String nameOf(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /** All that comes before the name: nothing, or a path that ends in a slash. */
  public static String folderOf(String path) {
    return path.substring(0, path.lastIndexOf('/') + 1);
  }

  /**
   * Whether readers pass over it. As in Spark, {@code _day=1} is a partition. The last suffix is
   * how some tools mark a folder on S3.
   */
  public static boolean isHidden(String name) {
    return (name.startsWith("_") && name.indexOf('=') < 0)
        || name.startsWith(".")
        || name.endsWith("._COPYING_")
        || name.endsWith("_$folder$");
  }

  /** Whether no name in a relative path is hidden. */
  public static boolean isVisible(String relativePath) {
    return Arrays.stream(relativePath.split("/", -1)).noneMatch(FileNames::isHidden);
  }

  public static boolean isChecksum(String name) {
    return name.startsWith(".") && name.endsWith(CHECKSUM);
  }

  /** The name or relative path of the file that holds this one's checksums on the local disk. */
  public static String checksumOf(String path) {
    return folderOf(path) + "." + nameOf(path) + CHECKSUM;
  }

  /** Whether it has the name that a job's main output has by default. */
  public static boolean isPart(String name) {
    return name.startsWith("part-");
  }

  /** Whether it is a task's output file, such a file's checksum, or part of a task's MapFile. */
  public static boolean isOfTask(String relativePath) {
    return OF_TASK.matcher(relativePath).matches();
  }

  /**
   * Whether a run has appended the file. Its name holds that run's id, so no other file ever takes
   * it.
   */
  public static boolean isAppended(String name) {
    return !runOf(name).isEmpty();
  }

  /** The id of the run that has appended the file, or nothing. Ids sort by time. */
  public static String runOf(String name) {
    Matcher parts = APPENDED.matcher(name);
    return parts.matches() ? parts.group(1) : "";
  }
}
