package dev.annoop.runtime.internal.files;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.annoop.runtime.internal.spi.FatalException;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.AclEntry;
import org.apache.hadoop.fs.permission.AclEntryScope;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.security.AccessControlException;
import org.jspecify.annotations.Nullable;

/** Who may read and change a file or a folder: its owner, group, mode and ACL. */
public final class Access implements Serializable {
  private static final long serialVersionUID = 1L;

  final String owner;
  final String group;
  final int mode;

  /** All of its entries with commas between, or nothing if the mode says it all. */
  final String acl;

  Access(String owner, String group, int mode, String acl) {
    this.owner = owner;
    this.group = group;
    this.mode = mode;
    this.acl = acl;
  }

  /** Returns the access of each file that exists, by its path relative to {@code root}. */
  public static Map<String, Access> of(Collection<String> files, Path root, FileOps store)
      throws IOException {
    Map<String, Access> found = new ConcurrentHashMap<>();
    if (store.local
        ? !LocalDisk.hasModes(FileOps.onDisk(root))
        : !Stores.hasPermissions(root, store.fs)) {
      files.forEach(file -> found.put(file, new Access("", "", 0, "")));
      return found;
    }
    if (store.local) {
      return DiskAccess.of(files, FileOps.onDisk(root));
    }
    Set<String> wanted = new HashSet<>(files);
    Map<String, FileStatus> statuses = new ConcurrentHashMap<>();
    store.forEach(
        files.stream().map(FileNames::folderOf).collect(toSet()),
        folder ->
            store
                .list(FileOps.folder(root, folder), name -> wanted.contains(folder + name))
                .forEach(status -> statuses.put(folder + status.getPath().getName(), status)));
    store.forEach(
        statuses.entrySet(), file -> found.put(file.getKey(), of(file.getValue(), store.fs)));
    return found;
  }

  private static Access of(FileStatus file, FileSystem fs) throws IOException {
    FsPermission mode = file.getPermission();
    String acl = file.hasAcl() ? wholeAcl(mode, fs.getAclStatus(file.getPath()).getEntries()) : "";
    return new Access(file.getOwner(), file.getGroup(), mode.toShort(), acl);
  }

  /** A file system leaves out the entries that the mode has. Its group's bits are then the mask. */
  private static String wholeAcl(FsPermission mode, List<AclEntry> entries) {
    boolean masked = entries.stream().anyMatch(entry -> entry.getScope() == AclEntryScope.ACCESS);
    return String.join(
        ",",
        "user::" + mode.getUserAction().SYMBOL,
        (masked ? "mask::" : "group::") + mode.getGroupAction().SYMBOL,
        "other::" + mode.getOtherAction().SYMBOL,
        AclEntry.aclSpecToString(entries));
  }

  /**
   * Gives each file its access, and its owner where this user may set that. Returns what the files
   * then have: one whose group this user may not set has not got what was wanted.
   */
  public static Map<String, Access> give(Map<String, Access> wanted, Path root, FileOps store)
      throws IOException {
    Map<String, Access> now = of(wanted.keySet(), root, store);
    List<String> changed = new ArrayList<>();
    for (Map.Entry<String, Access> file : now.entrySet()) {
      Access access = requireNonNull(wanted.get(file.getKey()));
      if (!access.equals(file.getValue())) {
        Path path = UserPaths.child(root, file.getKey());
        if (store.local) {
          DiskAccess.change(FileOps.onDisk(path), file.getValue(), access);
        } else {
          change(path, file.getValue(), access, store.fs);
        }
        changed.add(file.getKey());
      }
    }
    now.putAll(of(changed, root, store));
    return now;
  }

  private static void change(Path file, Access from, Access to, FileSystem fs) throws IOException {
    try {
      if (!from.group.equals(to.group)) {
        fs.setOwner(file, null, to.group);
      }
      if (!from.acl.isEmpty()) {
        fs.removeAcl(file);
      }
      fs.setPermission(file, new FsPermission((short) to.mode));
      if (!to.acl.isEmpty()) {
        fs.setAcl(file, AclEntry.parseAclSpec(to.acl, true));
      }
      if (!from.owner.equals(to.owner)) {
        fs.setOwner(file, to.owner, null);
      }
    } catch (AccessControlException e) {
      // The caller sees how far this has come.
    }
  }

  /** Gives each folder that is a key the access of the one that is its value. */
  public static void copy(Map<String, String> models, Path root, FileOps store) throws IOException {
    Map<String, Access> modelled = of(models.values(), root, store);
    Map<String, Access> wanted = new HashMap<>();
    models.forEach((folder, model) -> wanted.put(folder, requireNonNull(modelled.get(model))));
    for (Map.Entry<String, Access> folder : give(wanted, root, store).entrySet()) {
      String model = requireNonNull(models.get(folder.getKey()));
      if (!folder.getValue().grantsTheSameAs(modelled.get(model))) {
        throw FatalException.of(
            "This user cannot give %s the group of %s, which it replaces. Rename that folder so.",
            folder.getKey(), model);
      }
    }
  }

  /** Whether the two differ in their owners at most. */
  public boolean grantsTheSameAs(@Nullable Access other) {
    return other != null
        && group.equals(other.group)
        && mode == other.mode
        && acl.equals(other.acl);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Access
        && grantsTheSameAs((Access) other)
        && owner.equals(((Access) other).owner);
  }

  @Override
  public int hashCode() {
    return Objects.hash(owner, group, mode, acl);
  }
}
