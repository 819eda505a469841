package dev.annoop.harness;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * The local disk as a store that copies to rename. A run that is to die does so just before or
 * after one change, and makes no more.
 */
public final class Mortal extends RemoteDisk {
  public static final AtomicInteger STEPS_LEFT = new AtomicInteger();

  private static final AtomicBoolean STARTED = new AtomicBoolean();

  /** For a run that dies at this step, counted from the one that saves its commit. */
  public static Configuration dyingInItsCommit(int step) {
    Configuration conf = conf(true);
    conf.set("dies.at", ".*/_annoop-[^/]*/commit");
    STARTED.set(false);
    STEPS_LEFT.set(step);
    return conf;
  }

  public static Configuration conf(boolean dies) {
    Configuration conf = new Configuration();
    conf.set("fs.mortal.impl", Mortal.class.getName());
    conf.setBoolean("fs.mortal.impl.disable.cache", true);
    conf.setBoolean("dies", dies);
    return conf;
  }

  /** Lets the leases of dead runs run out. */
  public static void timePasses(Path dir) throws IOException {
    try (Stream<Path> all = Files.walk(dir)) {
      all.filter(path -> path.endsWith("publishing"))
          .forEach(path -> path.toFile().setLastModified(1));
    }
  }

  @Override
  public URI getUri() {
    return URI.create("mortal:///");
  }

  @Override
  public boolean hasPathCapability(org.apache.hadoop.fs.Path path, String capability) {
    return false;
  }

  @Override
  public org.apache.hadoop.fs.Path getHomeDirectory() {
    return new org.apache.hadoop.fs.Path("mortal:" + getConf().get("home"));
  }

  /** With {@code dies.at}, the steps count from the first change to a path that matches. */
  private void step(org.apache.hadoop.fs.Path path) throws IOException {
    String from = getConf().get("dies.at");
    if (from != null && !STARTED.get() && !path.toString().matches(from)) {
      return;
    }
    if (from != null) {
      STARTED.set(true);
    }
    if (getConf().getBoolean("dies", false) && STEPS_LEFT.decrementAndGet() <= 0) {
      throw new IOException("dead");
    }
  }

  @Override
  public boolean rename(org.apache.hadoop.fs.Path from, org.apache.hadoop.fs.Path to)
      throws IOException {
    if (getFileStatus(from).isDirectory()) {
      mkdirs(to);
      for (FileStatus child : listStatus(from)) {
        rename(child.getPath(), new org.apache.hadoop.fs.Path(to, child.getPath().getName()));
      }
    } else {
      step(to);
      Files.createLink(pathToFile(to).toPath(), pathToFile(from).toPath());
    }
    return delete(from, true);
  }

  @Override
  public boolean delete(org.apache.hadoop.fs.Path path, boolean recursive) throws IOException {
    if (exists(path)) {
      step(path);
    }
    return super.delete(path, recursive);
  }

  @Override
  public void setPermission(org.apache.hadoop.fs.Path path, FsPermission permission) {}
}
