package dev.annoop.runtime.internal.compression;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.annoop.runtime.internal.spi.Heap;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.jspecify.annotations.Nullable;

/** Reads joined tar archives. The library would take truncation or zeros for the end. */
final class TarArchive extends Archive {
  private static final int RECORD = 512;

  private final BufferedInputStream in = new BufferedInputStream(source, 64 * 1024);
  private Entries entries = new Entries(in);
  private boolean inMember;

  TarArchive(InputStream stored, Heap heap) {
    super(stored, heap);
  }

  @Override
  @Nullable Member advance() throws IOException {
    while (true) {
      TarArchiveEntry entry = entries.getNextEntry();
      inMember = entry != null;
      if (entry == null) {
        if (!entries.endMarked) {
          throw cutShort();
        }
        // Also reads a compressed file's last checksum.
        if (!JoinedStreams.skipZeros(in)) {
          return null;
        }
        entries = new Entries(in);
      } else if (!entry.isCheckSumOK()) {
        throw new IOException("a header of the archive is damaged");
      } else if (entry.isLink()) {
        return new Member(
            entry.getName(),
            0,
            "it is a hard link to "
                + entry.getLinkName()
                + ". Pack the archive with tar --hard-dereference.");
      } else if (isRegular(entry)) {
        return new Member(entry.getName(), entry.getRealSize(), null);
      }
    }
  }

  /** A symbolic link's target is a member of its own, or is not in the archive at all. */
  private static boolean isRegular(TarArchiveEntry entry) {
    return ("\0" + "07S").indexOf(entry.getLinkFlag()) >= 0 && !entry.isDirectory();
  }

  @Override
  int readMember(byte[] buffer, int offset, int length) throws IOException {
    return inMember ? entries.read(buffer, offset, length) : -1;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  private static final class Entries extends TarArchiveInputStream {
    boolean endMarked;

    Entries(InputStream in) {
      super(in, RECORD, UTF_8.name());
    }

    @Override
    protected boolean isEOFRecord(byte[] record) {
      boolean end = super.isEOFRecord(record);
      endMarked |= end && record != null;
      return end;
    }
  }
}
