package dev.annoop.runtime.internal.output;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.io.IOUtils;

/**
 * Reads and sets {@link Access} on the local disk. Java cannot see a POSIX ACL, so {@code ls} says
 * whether files have one, and only then are {@code getfacl} and {@code setfacl} needed.
 */
final class DiskAccess {
  /** The characters of arguments for one process, well below any system's limit. */
  private static final int MOST_ARGUMENTS = 100_000;

  /** Where {@code ls -l} puts a plus after the mode. */
  private static final int ACL_COLUMN = 10;

  private DiskAccess() {}

  static Map<String, Access> of(Collection<String> files, Path root) throws IOException {
    Map<String, Access> found = new HashMap<>();
    boolean hasModes = root.getFileSystem().supportedFileAttributeViews().contains("unix");
    List<String> some = new ArrayList<>();
    int length = 0;
    for (String file : files) {
      if (!hasModes) {
        found.put(file, new Access("", "", 0, ""));
        continue;
      }
      Map<String, Object> facts;
      try {
        facts = Files.readAttributes(root.resolve(file), "unix:uid,gid,mode");
      } catch (NoSuchFileException e) {
        continue;
      }
      int mode = (Integer) requireNonNull(facts.get("mode")) & 07777;
      found.put(
          file,
          new Access(String.valueOf(facts.get("uid")), String.valueOf(facts.get("gid")), mode, ""));
      some.add(file);
      length += file.length() + 1;
      if (length > MOST_ARGUMENTS) {
        addAcls(some, root, found);
        some.clear();
        length = 0;
      }
    }
    addAcls(some, root, found);
    return found;
  }

  private static void addAcls(List<String> files, Path root, Map<String, Access> found)
      throws IOException {
    if (files.isEmpty()
        || Arrays.stream(run(root, files, "ls", "-ldnq").split("\n", -1))
            .noneMatch(line -> line.startsWith("+", ACL_COLUMN))) {
      return;
    }
    String[] acls = run(root, files, "getfacl", "-cnEp").split("\n\n", -1);
    for (int i = 0; i < files.size(); i++) {
      Access plain = requireNonNull(found.get(files.get(i)));
      // Without a mask or defaults, the entries only repeat the mode.
      if (acls[i].contains("mask:") || acls[i].contains("default:")) {
        found.put(
            files.get(i),
            new Access(plain.owner, plain.group, plain.mode, acls[i].replace('\n', ',')));
      }
    }
  }

  /** Stops where this user may go no further, which the caller sees. */
  static void change(Path file, Access from, Access to) throws IOException {
    if (!from.group.equals(to.group) && !setId(file, "unix:gid", to.group)) {
      return;
    }
    if (!from.acl.equals(to.acl)) {
      List<String> name = Collections.singletonList(file.toString());
      run(requireNonNull(file.getParent()), name, "setfacl", "-bk");
      if (!to.acl.isEmpty()) {
        run(requireNonNull(file.getParent()), name, "setfacl", "--set=" + to.acl);
      }
    }
    Files.setAttribute(file, "unix:mode", to.mode);
    if (!from.owner.equals(to.owner)) {
      setId(file, "unix:uid", to.owner);
    }
  }

  private static boolean setId(Path file, String attribute, String id) throws IOException {
    try {
      Files.setAttribute(file, attribute, Integer.valueOf(id));
      return true;
    } catch (FileSystemException notPermitted) {
      return false;
    }
  }

  private static String run(Path folder, List<String> files, String program, String options)
      throws IOException {
    List<String> command = new ArrayList<>(Arrays.asList(program, options));
    // No name is taken for an option, or for the standard input.
    files.forEach(file -> command.add(file.startsWith("-") ? "./" + file : file));
    Process process =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    IOUtils.copyBytes(process.getInputStream(), printed, 64 * 1024, true);
    String text = printed.toString(ISO_8859_1.name());
    try {
      if (process.waitFor() != 0) {
        String complaint =
            Arrays.stream(text.split("\n", -1))
                .filter(line -> line.startsWith(program + ":"))
                .findFirst()
                .orElse(program + " has failed");
        throw new IOException("Cannot handle the permissions in " + folder + ": " + complaint);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("Interrupted", e);
    }
    return text;
  }
}
