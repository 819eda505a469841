package dev.annoop.runtime.internal.checkpoint;

import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.logs.MergeLog;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the path of an input file says of its past. */
final class InputNames {

  private static final Pattern MERGED = Pattern.compile("part-[0-9a-f]{19}" + MergeLog.MARK + ".*");

  private static final Pattern BACKUP =
      Pattern.compile(
          "(?i)(?<![a-z])(bak|bkp|backups?|orig|original|saved?|copy)(?![a-z])|(?<=[-_.])old(?![a-z]|.*/)|~$");

  private static final Pattern PARTITION = Pattern.compile("(?<=/)[^/=]+=[^/]*/");

  private static final Pattern EMPTY_VALUE_MARKS = Pattern.compile("(\\.[^.=]+=)+(?=\\.)");

  private static final Pattern LEADING_ZEROS = Pattern.compile("=0+(?=\\d)");

  private InputNames() {}

  static boolean isMerged(String name) {
    return MERGED.matcher(name).matches();
  }

  /** Whether the words that the path has gained call it a backup. */
  static boolean isBackup(String from, String to) {
    return backupWords(to) > backupWords(from);
  }

  private static int backupWords(String path) {
    return BACKUP.split(path, -1).length - 1;
  }

  /** The paths that the file may have had, such as {@code app.csv} for {@code app.1.csv}. */
  static List<String> namesBeforeRotation(String path) {
    int name = path.lastIndexOf('/') + 1;
    int suffix = path.lastIndexOf('.') > name ? path.lastIndexOf('.') : path.length();
    List<String> paths = new ArrayList<>();
    for (int i = name + 1; i < suffix; i++) {
      if (".-_".indexOf(path.charAt(i)) >= 0 && Character.isDigit(path.charAt(i + 1))) {
        paths.add(path.substring(0, i) + path.substring(suffix));
      }
    }
    return paths;
  }

  /** The folders that give a file's rows further values, and so count as content. */
  static String partitionFolders(String path) {
    if (path.indexOf('=') < 0) {
      return "";
    }
    StringBuilder folders = new StringBuilder();
    for (Matcher folder = PARTITION.matcher(path); folder.find(); ) {
      folders.append(folder.group());
    }
    return folders.toString();
  }

  /** The same for the files that an overwrite replaces together. */
  static String overwriteUnit(String path) {
    String folder = FileNames.folderOf(path);
    if (path.indexOf('=') < 0) {
      return folder;
    }
    Matcher marks = EMPTY_VALUE_MARKS.matcher(path).region(folder.length(), path.length());
    return LEADING_ZEROS.matcher(folder).replaceAll("=") + (marks.find() ? marks.group() : "");
  }
}
