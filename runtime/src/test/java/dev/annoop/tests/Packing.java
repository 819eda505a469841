package dev.annoop.tests;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Locale;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;

/** Makes archives and compressed files, by the suffix of a name. */
public final class Packing {
  private Packing() {}

  /** Takes each member's name, and then its text or bytes. */
  public static byte[] archive(String name, Object... members) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    if (name.toLowerCase(Locale.ROOT).endsWith(".zip")) {
      try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
        for (int i = 0; i < members.length; i += 2) {
          zip.putNextEntry(new ZipEntry((String) members[i]));
          zip.write(content(members[i + 1]));
        }
      }
      return bytes.toByteArray();
    }
    try (TarArchiveOutputStream tar = new TarArchiveOutputStream(bytes)) {
      for (int i = 0; i < members.length; i += 2) {
        TarArchiveEntry entry = new TarArchiveEntry((String) members[i]);
        entry.setSize(content(members[i + 1]).length);
        entry.setModTime(0);
        tar.putArchiveEntry(entry);
        tar.write(content(members[i + 1]));
        tar.closeArchiveEntry();
      }
    }
    return name.endsWith(".tar") ? bytes.toByteArray() : compress(name, bytes.toByteArray());
  }

  private static byte[] content(Object member) {
    return member instanceof String text ? JobTest.utf8(text) : (byte[]) member;
  }

  public static byte[] compress(String name, byte[] plain) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out =
        switch (name.substring(name.lastIndexOf('.'))) {
          case ".gz", ".tgz" -> new GZIPOutputStream(bytes);
          case ".zst" -> new com.github.luben.zstd.ZstdOutputStream(bytes).setChecksum(true);
          case ".sz" -> new org.xerial.snappy.SnappyFramedOutputStream(bytes);
          case ".bz2" -> new CompressorStreamFactory().createCompressorOutputStream("bzip2", bytes);
          case ".xz" ->
              new org.tukaani.xz.XZOutputStream(bytes, new org.tukaani.xz.LZMA2Options(1));
          case ".lz4" ->
              new CompressorStreamFactory().createCompressorOutputStream("lz4-framed", bytes);
          default -> throw new IllegalArgumentException(name);
        }) {
      out.write(plain);
    }
    return bytes.toByteArray();
  }
}
