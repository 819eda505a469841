package dev.annoop.runtime.internal.hadoop;

import java.io.IOException;
import java.util.Objects;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.ErasureCodingPolicy;
import org.apache.hadoop.io.erasurecode.ErasureCodeConstants;
import org.apache.hadoop.security.AccessControlException;

/**
 * Sets how HDFS stores a folder. It is a class of its own because HDFS need not be on the class
 * path.
 */
public final class HdfsPolicies {
  private HdfsPolicies() {}

  public static void copy(Path from, Path to, FileSystem fs) throws IOException {
    if (!(fs instanceof DistributedFileSystem)) {
      return;
    }
    DistributedFileSystem hdfs = (DistributedFileSystem) fs;
    ErasureCodingPolicy coding = hdfs.getErasureCodingPolicy(from);
    if (!Objects.equals(coding, hdfs.getErasureCodingPolicy(to))) {
      hdfs.setErasureCodingPolicy(
          to, coding == null ? ErasureCodeConstants.REPLICATION_POLICY_NAME : coding.getName());
    }
    String storage = hdfs.getStoragePolicy(from).getName();
    if (!storage.equals(hdfs.getStoragePolicy(to).getName())) {
      try {
        hdfs.setStoragePolicy(to, storage);
      } catch (AccessControlException e) {
        // A site may keep this for its superuser. HDFS's mover then places the blocks later.
      }
    }
  }
}
