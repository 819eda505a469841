package dev.annoop.tests.input;

import java.net.URI;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/**
 * A listing without data. {@code sim:/F-N-B} holds F folders of N files of B bytes, in blocks of
 * 128 MB placed as HDFS places them: one copy on one rack, two on another.
 */
public final class SimulatedFileSystem extends RawLocalFileSystem {
  static final int RACKS = 4;
  static final int HOSTS_PER_RACK = 5;
  static final long BLOCK = 128 << 20;

  @Override
  public URI getUri() {
    return URI.create("sim:///");
  }

  /** Hosts are named rRhH. */
  static String[] hosts(String path, long offset) {
    SplittableRandom random = new SplittableRandom(path.hashCode() * 31L + offset / BLOCK);
    int rack = random.nextInt(RACKS);
    int other = (rack + 1 + random.nextInt(RACKS - 1)) % RACKS;
    int host = random.nextInt(HOSTS_PER_RACK);
    return new String[] {
      "r" + rack + "h" + random.nextInt(HOSTS_PER_RACK),
      "r" + other + "h" + host,
      "r" + other + "h" + (host + 1) % HOSTS_PER_RACK
    };
  }

  private static long shape(Path path, int index) {
    return Long.parseLong(path.toUri().getPath().split("[/-]", 5)[1 + index]);
  }

  @Override
  public FileStatus getFileStatus(Path path) {
    boolean folder = path.depth() < 3;
    return new FileStatus(folder ? 0 : shape(path, 2), folder, 3, BLOCK, 0, path);
  }

  @Override
  public FileStatus[] listStatus(Path folder) {
    return LongStream.range(0, shape(folder, folder.depth() - 1))
        .mapToObj(
            i -> getFileStatus(new Path(folder + "/a-name-of-the-length-that-real-logs-have-" + i)))
        .toArray(FileStatus[]::new);
  }

  @Override
  public BlockLocation[] getFileBlockLocations(FileStatus file, long start, long length) {
    return LongStream.iterate(0, offset -> offset < file.getLen(), offset -> offset + BLOCK)
        .mapToObj(
            offset -> {
              String[] hosts = hosts(file.getPath().toString(), offset);
              String[] places =
                  Arrays.stream(hosts)
                      .map(host -> "/" + host.substring(0, 2) + "/" + host + ":9866")
                      .toArray(String[]::new);
              return new BlockLocation(
                  hosts, hosts, places, offset, Math.min(BLOCK, file.getLen() - offset));
            })
        .toArray(BlockLocation[]::new);
  }
}
