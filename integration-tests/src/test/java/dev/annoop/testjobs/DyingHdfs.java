package dev.annoop.testjobs;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/**
 * Halts the first application master, or the local runner, just before it moves or deletes a path
 * that matches {@code die.at}.
 */
public final class DyingHdfs extends DistributedFileSystem {
  static void dieAt(String step, Configuration conf) {
    boolean publishes =
        conf.get("mapreduce.framework.name", "").equals("local")
            || (System.getProperty("sun.java.command").contains("MRAppMaster")
                && System.getenv("CONTAINER_ID").matches(".*_01_\\d+"));
    if (publishes && step.matches(conf.get("die.at"))) {
      Runtime.getRuntime().halt(1);
    }
  }

  @Override
  public boolean rename(Path from, Path to) throws IOException {
    dieAt("rename " + from, getConf());
    return super.rename(from, to);
  }

  @Override
  public void rename(Path from, Path to, Options.Rename... options) throws IOException {
    dieAt("rename " + from, getConf());
    super.rename(from, to, options);
  }

  @Override
  public boolean delete(Path path, boolean recursive) throws IOException {
    dieAt("delete " + path, getConf());
    return super.delete(path, recursive);
  }
}
