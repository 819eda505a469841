package dev.annoop.runtime.internal.input.list;

import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.spi.Refusal;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists the local disk directly, since Hadoop forks for each file and hides broken links. */
final class LocalFolders {
  private final long blockSize;

  LocalFolders(long blockSize) {
    this.blockSize = blockSize;
  }

  @Nullable ListedFile find(String path) throws IOException {
    Path file;
    try {
      file = UserPaths.toFile(path).toPath();
    } catch (InvalidPathException e) {
      throw new Refusal(UserPaths.localeProblem(UserPaths.display(path)), e);
    }
    try {
      ListedFile found = describe(file, path);
      if (found.problem == null) {
        found.identity = "file:" + file.toRealPath();
      }
      return found;
    } catch (AccessDeniedException e) {
      throw denied(e);
    } catch (FileSystemException e) {
      // It is missing, below a plain file or too long, but may still be a glob or a list.
      return null;
    }
  }

  List<ListedFile> children(ListedFile folder, FileBudget budget) throws IOException {
    List<ListedFile> children = new ArrayList<>();
    try (DirectoryStream<Path> files =
        Files.newDirectoryStream(UserPaths.toFile(folder.path).toPath())) {
      for (Path file : files) {
        String name = file.getFileName().toString();
        ListedFile child;
        try {
          child = describe(file, folder.childPath(name));
        } catch (NoSuchFileException e) {
          // It has gone since the folder was read, so a later listing would not have it either.
          continue;
        }
        if (!child.link && !folder.identity.equals(folder.path)) {
          child.identity = folder.identity + (folder.identity.endsWith("/") ? "" : "/") + name;
        }
        if (!survivesDecoding(file)) {
          child = unreadable(child.path, UserPaths.localeProblem(file.toString()));
        }
        budget.spend(1);
        children.add(child);
      }
    } catch (AccessDeniedException e) {
      throw denied(e);
    }
    return children;
  }

  private ListedFile describe(Path file, String path) throws IOException {
    BasicFileAttributes own =
        Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
    boolean link = own.isSymbolicLink();
    if (link && !Files.exists(file)) {
      ListedFile broken =
          unreadable(
              path, "Input " + file + " is a broken link to " + Files.readSymbolicLink(file) + ".");
      broken.broken = true;
      return broken;
    }
    BasicFileAttributes target = link ? Files.readAttributes(file, BasicFileAttributes.class) : own;
    if (target.isOther()) {
      return unreadable(
          path, "Input " + file + " is a pipe, socket or device. Save it to a file first.");
    }
    ListedFile found =
        new ListedFile(
            path,
            target.isDirectory(),
            target.size(),
            blockSize,
            target.lastModifiedTime().toMillis(),
            false);
    if (link) {
      found.link = true;
      found.identity = "file:" + file.toRealPath();
    }
    return found;
  }

  private ListedFile unreadable(String path, String problem) {
    ListedFile file = new ListedFile(path, false, 0, blockSize, 0, false);
    file.problem = problem;
    return file;
  }

  private static boolean survivesDecoding(Path file) {
    try {
      return Paths.get(file.toString()).equals(file);
    } catch (InvalidPathException e) {
      return false;
    }
  }

  private static Refusal denied(AccessDeniedException e) {
    return new Refusal("No permission to read " + e.getFile() + ".", e);
  }
}
