package dev.annoop.runtime.internal.hadoop;

import java.util.Arrays;
import java.util.regex.Pattern;

/** What a file's name says of it, by the habits of Hadoop and its neighbours. */
public final class FileNames {
  private static final Pattern OF_TASK =
      Pattern.compile("(?s)(.*-[mr]|(.*/)?\\.?part)-[0-9]{5,6}([./].*)?");

  private FileNames() {}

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
    return name.startsWith(".") && name.endsWith(".crc");
  }

  /** The name or relative path of the file that holds this one's checksums on the local disk. */
  public static String checksumOf(String path) {
    int name = path.lastIndexOf('/') + 1;
    return path.substring(0, name) + "." + path.substring(name) + ".crc";
  }

  /** Whether it has the name that a job's main output has by default. */
  public static boolean isPart(String name) {
    return name.startsWith("part-");
  }

  /** Whether it is a task's output file, such a file's checksum, or part of a task's MapFile. */
  public static boolean isOfTask(String relativePath) {
    return OF_TASK.matcher(relativePath).matches();
  }
}
