package dev.annoop.runtime.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.util.stream.Stream;
import org.apache.commons.codec.binary.Hex;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.fs.FileStatus;

/** Texts that tell whether files are still as they were. */
public final class Stamps {
  private Stamps() {}

  public static String of(FileStatus file) {
    return file.getPath() + " " + file.getLen() + " " + file.getModificationTime();
  }

  public static String hash(Stream<String> lines) {
    MessageDigest digest = DigestUtils.getSha256Digest();
    lines.forEachOrdered(line -> digest.update((line.length() + ":" + line).getBytes(UTF_8)));
    return Hex.encodeHexString(digest.digest());
  }
}
