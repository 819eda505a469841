package dev.annoop.runtime.internal.files;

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
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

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
    List<String> some = new ArrayList<>();
    int length = 0;
    for (Iterator<String> all = files.iterator(); all.hasNext(); ) {
      String file = all.next();
      some.add(file);
      length += file.length() + 1;
      if (length > MOST_ARGUMENTS || !all.hasNext()) {
        add(some, root, found);
        some.clear();
        length = 0;
      }
    }
    return found;
  }

  private static void add(List<String> wanted, Path root, Map<String, Access> found)
      throws IOException {
    // It runs while the modes are read, and complains of the files that are missing.
    Process listing = start(root, wanted, "ls", "-ldnq");
    List<String> files = new ArrayList<>();
    List<String> lines;
    try {
      for (String file : wanted) {
        Access plain = withoutAcl(root.resolve(file));
        if (plain != null) {
          found.put(file, plain);
          files.add(file);
        }
      }
      lines = new ArrayList<>(Arrays.asList(printedBy(listing).split("\n", -1)));
    } finally {
      listing.destroy();
    }
    lines.removeIf(line -> line.isEmpty() || line.startsWith("ls:"));
    if (lines.size() < files.size()) {
      throw new IOException("ls cannot show the permissions of the files in " + root);
    }
    if (lines.stream().anyMatch(line -> line.startsWith("+", ACL_COLUMN))) {
      addAcls(files, root, found);
    }
  }

  /** Returns null if there is no such file. */
  private static @Nullable Access withoutAcl(Path file) throws IOException {
    try {
      Map<String, Object> facts = Files.readAttributes(file, "unix:uid,gid,mode");
      int mode = (Integer) requireNonNull(facts.get("mode")) & 07777;
      return new Access(
          String.valueOf(facts.get("uid")), String.valueOf(facts.get("gid")), mode, "");
    } catch (NoSuchFileException e) {
      return null;
    }
  }

  private static void addAcls(List<String> files, Path root, Map<String, Access> found)
      throws IOException {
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

  private static Process start(Path folder, List<String> files, String program, String options)
      throws IOException {
    List<String> command = new ArrayList<>(Arrays.asList(program, options));
    // No name is taken for an option, or for the standard input.
    files.forEach(file -> command.add(file.startsWith("-") ? "./" + file : file));
    return new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
  }

  private static String printedBy(Process process) throws IOException {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    IOUtils.copyBytes(process.getInputStream(), printed, 64 * 1024, true);
    return printed.toString(ISO_8859_1.name());
  }

  private static String run(Path folder, List<String> files, String program, String options)
      throws IOException {
    Process process = start(folder, files, program, options);
    String text = printedBy(process);
    try {
      if (process.waitFor() != 0) {
        String complaint = text.substring(Math.max(0, text.indexOf(program + ":")));
        throw new IOException(
            "Cannot handle the ACLs in " + folder + ": " + complaint.split("\n", 2)[0]);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("Interrupted", e);
    }
    return text;
  }
}
