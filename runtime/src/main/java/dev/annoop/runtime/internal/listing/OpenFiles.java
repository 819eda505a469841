package dev.annoop.runtime.internal.listing;

import java.io.IOException;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.client.HdfsDataInputStream;
import org.apache.hadoop.hdfs.protocol.HdfsLocatedFileStatus;
import org.apache.hadoop.hdfs.protocol.LocatedBlocks;

/** HDFS lists a file that is open for writing without the bytes of its last block. */
final class OpenFiles {
  private OpenFiles() {}

  /** By name, since HDFS's classes need not be on the class path. */
  static boolean occurOn(FileSystem fs) {
    return "hdfs".equals(fs.getUri().getScheme());
  }

  /** Takes a status from {@code listLocatedStatus}. */
  static boolean isOpen(FileStatus status) {
    LocatedBlocks blocks =
        status instanceof HdfsLocatedFileStatus
            ? ((HdfsLocatedFileStatus) status).getLocatedBlocks()
            : null;
    return blocks != null && blocks.isUnderConstruction();
  }

  /** All that the writer has flushed. */
  static long visibleLength(FileSystem fs, FileStatus status) throws IOException {
    try (FSDataInputStream in = fs.open(status.getPath())) {
      return ((HdfsDataInputStream) in).getVisibleLength();
    }
  }
}
