package dev.annoop.runtime.internal.compression;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.Heap;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipMethod;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * A zip archive, read from the front, since its directory could fill the heap. The library alone
 * would check no checksum, and take a cut between two members for the end.
 */
final class ZipArchive extends Archive {
  private static final int END_RECORD = 22;
  private static final int DIRECTORY_ENTRY = 46;
  private static final int LONGEST_END = END_RECORD + 0xFFFF;

  private final ZipArchiveInputStream entries;
  private final InputStream in;
  private final CRC32 sum = new CRC32();
  private @Nullable ZipArchiveEntry entry;
  private long length;
  private long count;
  private boolean inMember;

  /** The last bytes that were read, and how many there have been in all. */
  private byte[] tail = new byte[4096];

  private int tailLength;
  private long position;

  ZipArchive(InputStream stored, Heap heap) {
    super(stored, heap);
    in =
        new BufferedInputStream(
            new BulkInputStream() {
              @Override
              public int read(byte[] buffer, int offset, int wanted) throws IOException {
                int read = source.read(buffer, offset, Math.min(wanted, LONGEST_END));
                keep(buffer, offset, Math.max(0, read));
                return read;
              }
            },
            32 * 1024);
    entries = new ZipArchiveInputStream(in, UTF_8.name(), true, true);
  }

  private void keep(byte[] bytes, int offset, int added) {
    if (tailLength + added > tail.length) {
      int kept = Math.min(tailLength, LONGEST_END);
      byte[] target = kept + added > tail.length ? new byte[4 * LONGEST_END] : tail;
      System.arraycopy(tail, tailLength - kept, target, 0, kept);
      tail = target;
      tailLength = kept;
    }
    System.arraycopy(bytes, offset, tail, tailLength, added);
    tailLength += added;
    position += added;
  }

  @Override
  @Nullable Member advance() throws IOException {
    while (true) {
      inMember = false;
      ZipArchiveEntry done = entry;
      ZipArchiveEntry next = entries.getNextEntry();
      // A member's checksum may follow its data, and is known only now.
      if (done != null && (done.getCrc() != sum.getValue() || (done.isDirectory() && length > 0))) {
        throw new IOException("its member " + done.getName() + " is damaged");
      }
      entry = next;
      sum.reset();
      length = 0;
      if (next == null) {
        checkEnd();
        return null;
      }
      count++;
      if (next.getGeneralPurposeBit().usesEncryption()) {
        if (!directorySaysEncrypted(next.getRawName())) {
          throw new IOException("the header of its member " + next.getName() + " is damaged");
        }
        throw new FatalException(
            "its member " + next.getName() + " is encrypted. Unpack it with its password first.");
      }
      if (!entries.canReadEntryData(next)) {
        if (ZipMethod.getMethodByCode(next.getMethod()) == null) {
          throw new IOException(
              "the archive is damaged: its member "
                  + next.getName()
                  + " names no method of compression");
        }
        throw FatalException.of(
            "its member %s is compressed by method %s, which Annoop does not read.",
            next.getName(), next.getMethod());
      }
      if (!next.isDirectory()) {
        return new Member(next.getName(), next.getSize(), null);
      }
      drain();
    }
  }

  /** Between members the library keeps nothing, though it skips the whole directory in one call. */
  @Override
  boolean isBuffering() {
    return inMember;
  }

  /** Names in a charset other than UTF-8 may decode alike. */
  @Override
  String identity(Member member) {
    return new String(requireNonNull(entry).getRawName(), ISO_8859_1);
  }

  /**
   * One damaged bit can mark a member as encrypted, but not its entry in the directory too. The
   * directory may be longer than the tail, so the tail is searched as it moves.
   */
  private boolean directorySaysEncrypted(byte[] name) throws IOException {
    byte[] block = new byte[32 * 1024];
    long searched = 0;
    do {
      ByteBuffer window = ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN);
      long tailStart = position - tailLength;
      int at = (int) Math.max(0, searched - tailStart);
      for (; at + DIRECTORY_ENTRY + name.length <= tailLength; at++) {
        if (window.getInt(at) == 0x02014B50
            && (window.get(at + 8) & 1) != 0
            && ByteBuffer.wrap(tail, at + DIRECTORY_ENTRY, name.length)
                .equals(ByteBuffer.wrap(name))) {
          return true;
        }
      }
      searched = tailStart + at;
    } while (in.read(block) >= 0);
    return false;
  }

  /** The record that ends an archive says how many members it has, and where it is itself. */
  private void checkEnd() throws IOException {
    IOUtils.copyBytes(in, new IOUtils.NullOutputStream(), 8192, false);
    ByteBuffer end = ByteBuffer.wrap(tail, 0, tailLength).order(ByteOrder.LITTLE_ENDIAN);
    for (int at = tailLength - END_RECORD; at >= 0; at--) {
      if (end.getInt(at) == 0x06054B50) {
        boolean zip64 = at >= 20 && end.getInt(at - 20) == 0x07064B50;
        int listed = end.getShort(at + 10) & 0xFFFF;
        boolean counted = listed == (count & 0xFFFF) || listed == 0xFFFF;
        if (!counted
            || (!zip64
                && end.getInt(at + 12) + end.getInt(at + 16)
                    != (int) (position - tailLength + at))) {
          throw new IOException("the archive's directory does not match its members");
        }
        return;
      }
    }
    throw cutShort();
  }

  @Override
  int readMember(byte[] buffer, int offset, int wanted) throws IOException {
    inMember = true;
    int read = entry == null ? -1 : entries.read(buffer, offset, wanted);
    if (read > 0) {
      sum.update(buffer, offset, read);
      length += read;
    }
    return read;
  }

  @Override
  public void close() throws IOException {
    entries.close();
    source.close();
  }
}
