package dev.annoop.runtime.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.codec.binary.Hex;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** Texts that tell whether files are still as they were. */
public final class Stamps {
  private Stamps() {}

  public static String of(FileStatus file) {
    return file.getPath() + " " + file.getLen() + " " + file.getModificationTime();
  }

  /** Those of a file or of a folder's files, each with the place that its links lead to. */
  public static List<String> ofAll(Path read, Configuration conf) throws IOException {
    List<FileStatus> files = new ArrayList<>();
    files.add(read.getFileSystem(conf).getFileStatus(read));
    if (files.get(0).isDirectory()) {
      files.addAll(new TreeMap<>(new FileOps(read, conf).tree(read, FileNames::isHidden)).values());
    }
    List<String> stamps = new ArrayList<>();
    for (FileStatus file : files) {
      stamps.add(of(file) + " " + UserPaths.identity(file.getPath(), conf));
    }
    return stamps;
  }

  public static String hash(Stream<String> lines) {
    MessageDigest digest = DigestUtils.getSha256Digest();
    lines.forEachOrdered(line -> digest.update((line.length() + ":" + line).getBytes(UTF_8)));
    return Hex.encodeHexString(digest.digest());
  }
}
