package dev.annoop.runtime.internal.compression;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.annoop.runtime.internal.files.FileNames;
import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.Sizes;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Streams an archive's members one after another. Nothing is written to the disk. */
public abstract class Archive implements Closeable {
  /** What remembering one member's name takes, with room to spare. */
  private static final long HEAP_PER_MEMBER = 256;

  /** One file in an archive. */
  public static final class Member {
    /** Relative, with no {@code .} or {@code ..} in it. */
    public final String name;

    /** The size, or 0 if the archive gives it only after the data. */
    public final long size;

    /** Why it cannot be read, though the members after it can. */
    public final @Nullable String problem;

    Member(String name, long size, @Nullable String problem) {
      this.name =
          Arrays.stream(name.split("/", -1))
              .filter(step -> !step.matches("\\.{0,2}"))
              .collect(joining("/"));
      this.size = Math.max(0, size);
      this.problem = problem;
    }
  }

  private final Heap heap;
  private final Set<Long> names = new HashSet<>();
  private final byte[] scrap = new byte[8192];
  private @Nullable IOException damage;

  /** How many more stored bytes the library may buffer in the current call. */
  private long allowance;

  final InputStream source;

  Archive(InputStream stored, Heap heap) {
    this.heap = heap;
    this.source =
        new BulkInputStream() {
          @Override
          public int read(byte[] buffer, int offset, int length) throws IOException {
            int count = stored.read(buffer, offset, length);
            allowance -= count;
            if (allowance < 0 && isBuffering()) {
              throw new IOException(
                  "a header, or a member stored without its size, takes more than "
                      + heap.explain(Sizes.format(heap.bytes / 8))
                      + ", or repack it.");
            }
            return count;
          }

          @Override
          public void close() throws IOException {
            stored.close();
          }
        };
  }

  /** Opens a zip or a tar, perhaps compressed, by its name. */
  public static Archive open(String path, InputStream stored, Codecs codecs, Heap heap)
      throws IOException {
    Codec codec = Packaging.codec(path, codecs);
    InputStream in = codec == null ? stored : codec.open(stored);
    return Packaging.of(path, codecs) == Packaging.ZIP
        ? new ZipArchive(in, heap)
        : new TarArchive(in, heap);
  }

  /** The next regular file, hidden or not, once the one before has been read to its end. */
  abstract @Nullable Member advance() throws IOException;

  abstract int readMember(byte[] buffer, int offset, int length) throws IOException;

  /** Whether the library may be keeping what it reads. */
  boolean isBuffering() {
    return true;
  }

  /** What tells two members apart. */
  String identity(Member member) {
    return member.name;
  }

  /** The next member that is not hidden. An exception means that the archive as a whole is bad. */
  public final @Nullable Member next() throws IOException {
    while (true) {
      drain();
      Member member = guarded(this::advance);
      if (member == null) {
        return null;
      }
      if (FileNames.isVisible(member.name)) {
        remember(member);
        return member;
      }
    }
  }

  /** Refuses a repeated name, since unpacking would keep only the later member. */
  private void remember(Member member) throws IOException {
    if (!names.add(
        identity(member)
            .chars()
            .asLongStream()
            .reduce(1, (hash, c) -> (hash ^ c ^ (hash >>> 29)) * 0x9E3779B97F4A7C15L))) {
      throw new IOException(
          "it holds " + member.name + " twice. Unpack it, and keep the one that you want.");
    }
    long most = heap.bytes / HEAP_PER_MEMBER;
    if (names.size() > most) {
      throw new FatalException(
          "it has more than " + heap.explain(Sizes.count(most, "member")) + ", or split it.");
    }
  }

  final void drain() throws IOException {
    InputStream rest = content();
    while (rest.read(scrap) >= 0) {
      // Reading is what checks the member.
    }
  }

  /** The current member's bytes. Closing them leaves the archive open. */
  public final InputStream content() {
    return new BulkInputStream() {
      @Override
      public int read(byte[] buffer, int offset, int length) throws IOException {
        return requireNonNull(guarded(() -> readMember(buffer, offset, Math.min(length, 1 << 20))));
      }
    };
  }

  private interface Step<T> {
    @Nullable T take() throws IOException;
  }

  /** Remembers the first failure and throws it again, since a member's decoder may swallow it. */
  private <T> @Nullable T guarded(Step<T> step) throws IOException {
    if (damage == null) {
      try {
        allowance = heap.bytes / 8;
        return step.take();
      } catch (EOFException e) {
        damage = cutShort();
      } catch (IOException e) {
        damage = e;
      } catch (RuntimeException e) {
        damage = new IOException("the archive is damaged: " + e, e);
      }
    }
    throw damage;
  }

  static IOException cutShort() {
    return new IOException("the archive is cut short");
  }
}
