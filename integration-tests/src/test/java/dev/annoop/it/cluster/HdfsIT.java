package dev.annoop.it.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.harness.Command;
import dev.annoop.harness.MiniCluster;
import dev.annoop.harness.Project;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.fs.permission.AclEntry;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.lib.input.SequenceFileInputFormat;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What is particular to HDFS: a folder's properties, its other names, and files that are still
 * open.
 */
@Tag("ci")
class HdfsIT {
  private static final List<String> LOCAL = List.of("-jt", "local");

  @TempDir java.nio.file.Path dir;
  private MiniCluster cluster;
  private DistributedFileSystem fs;

  @BeforeEach
  void start() throws IOException {
    cluster = MiniCluster.shared();
    fs = cluster.dfs().getFileSystem();
    cluster.write("/hdfs/in", "b\na\n");
  }

  private Command.Result run(Object... arguments) throws Exception {
    return cluster.hadoopJar(dir, Project.JOB_JAR, Arrays.asList(arguments)).await();
  }

  private void earlierOutput(String folder) throws IOException {
    cluster.write(folder + "/part-r-00007", "earlier\n");
    cluster.write(folder + "/_SUCCESS", "");
  }

  @Test
  void overwriteOnYarnKeepsAllThatIsSetOnTheFolder() throws Exception {
    Path out = new Path("/hdfs/zone");
    fs.mkdirs(out);
    fs.createEncryptionZone(out, MiniCluster.KEY);
    fs.setPermission(out, new FsPermission("700"));
    fs.setOwner(out, null, "analysts");
    fs.modifyAclEntries(
        out, AclEntry.parseAclSpec("user:reader:r-x,default:user:reader:r-x", true));
    fs.setQuota(out, 100, 10L << 30);
    fs.setStoragePolicy(out, "HOT");
    fs.allowSnapshot(out);
    earlierOutput("/hdfs/zone");
    fs.createSnapshot(out, "before");
    Object acl = fs.getAclStatus(out);
    FsPermission mode = fs.getFileStatus(out).getPermission();

    run("sort-lines", "-Dfs.trash.interval=60", "--overwrite", "/hdfs/in", out).succeeded();

    Path part = new Path(out, "part-r-00000");
    assertThat(cluster.parts("/hdfs/zone")).containsExactly("a\nb\n");
    assertThat(fs.getFileStatus(part).isEncrypted()).isTrue();
    assertThat(fs.getAclStatus(part).toString()).contains("user:reader:r-x");
    assertThat(fs.getAclStatus(out)).isEqualTo(acl);
    assertThat(fs.getFileStatus(out).getPermission()).isEqualTo(mode);
    assertThat(fs.getFileStatus(out).getGroup()).isEqualTo("analysts");
    assertThat(fs.getQuotaUsage(out).getQuota()).isEqualTo(100);
    assertThat(fs.getQuotaUsage(out).getSpaceQuota()).isEqualTo(10L << 30);
    assertThat(fs.getClient().getFileInfo("/hdfs/zone").getStoragePolicy()).isEqualTo((byte) 7);
    assertThat(filesIn(new Path(out, ".Trash"))).contains("part-r-00007");

    run("sort-lines", LOCAL, "-Dfs.trash.interval=60", "--overwrite", "/hdfs/in", out).succeeded();
    assertThat(filesIn(new Path(out, ".Trash"))).contains("part-r-00007", "part-r-00000");
  }

  private List<String> filesIn(Path folder) throws IOException {
    List<String> names = new ArrayList<>();
    for (RemoteIterator<LocatedFileStatus> files = fs.listFiles(folder, true); files.hasNext(); ) {
      names.add(files.next().getPath().getName());
    }
    return names;
  }

  @Test
  void aViewFsMountPointIsPublishedToAndKnownAsInput() throws Exception {
    earlierOutput("/hdfs/mounted");
    String mount = "-Dfs.viewfs.mounttable.view.link./out=" + fs.getUri() + "/hdfs/mounted";

    Command.Result onto =
        run("sort-lines", LOCAL, mount, "--overwrite", "viewfs://view/out", "/hdfs/mounted");
    assertThat(onto.exit()).as(onto.err()).isEqualTo(2);
    assertThat(cluster.parts("/hdfs/mounted")).containsExactly("earlier\n");

    run("sort-lines", LOCAL, mount, "--overwrite", "/hdfs/in", "viewfs://view/out").succeeded();
    assertThat(cluster.list("/hdfs/mounted")).containsExactly("_SUCCESS", "part-r-00000");

    run("sort-lines", LOCAL, mount, "viewfs://view/", "/hdfs/mounted", "/hdfs/once").succeeded();
    assertThat(cluster.parts("/hdfs/once")).containsExactly("a\nb\n");
  }

  @Test
  void theParentNeedNotBeOursAndWhatCannotMoveIsKeptAndNamed() throws Exception {
    earlierOutput("/hdfs/sticky/out");
    fs.setPermission(new Path("/hdfs/sticky"), new FsPermission("1777"));
    fs.setPermission(new Path("/hdfs/sticky/out"), new FsPermission("1777"));
    List<Object> job =
        List.of(
            Project.JOB_JAR, "sort-lines", LOCAL, "--overwrite", "/hdfs/in", "/hdfs/sticky/out");

    Command.Result stuck = cluster.hadoopJarAs("guest", dir, job).await();
    assertThat(stuck.exit()).as(stuck.err()).isEqualTo(1);
    assertThat(
            cluster.parts(
                stuck.err().strip().replaceFirst("(?s).*The new result is in (\\S+)\\.", "$1")))
        .containsExactly("a\nb\n");
    assertThat(cluster.parts("/hdfs/sticky/out")).containsExactly("earlier\n");

    fs.setPermission(new Path("/hdfs/sticky/out"), new FsPermission("777"));
    assertThat(cluster.hadoopJarAs("guest", dir, job).await().succeeded().err())
        .contains("Left hidden");
    assertThat(cluster.parts("/hdfs/sticky/out")).containsExactly("a\nb\n");
  }

  @Test
  void anOpenTextFileIsReadUpToItsLastWholeRecord() throws Exception {
    String whole = IntStream.range(1000, 3000).mapToObj(i -> i + "\n").collect(joining());
    try (FSDataOutputStream open = fs.create(new Path("/hdfs/open/log"))) {
      open.write((whole + "30").getBytes(UTF_8));
      open.hflush();
      assertThat(
              run("sort-lines", LOCAL, "--max-split-size", "3k", "/hdfs/open", "/hdfs/tailed")
                  .succeeded()
                  .err())
          .containsPattern("Still open +1 file");
    }
    assertThat(cluster.parts("/hdfs/tailed")).containsExactly(whole);
  }

  @Test
  void anOpenSequenceFileIsRefused() throws Exception {
    try (SequenceFile.Writer open =
        SequenceFile.createWriter(
            fs.getConf(),
            SequenceFile.Writer.file(fs.makeQualified(new Path("/hdfs/sequence"))),
            SequenceFile.Writer.keyClass(LongWritable.class),
            SequenceFile.Writer.valueClass(Text.class))) {
      for (int i = 0; i < 50_000; i++) {
        open.append(new LongWritable(i), new Text("line"));
      }
      open.hflush();
      Command.Result result =
          run(
              "sort-lines",
              LOCAL,
              "-Dmapreduce.job.inputformat.class=" + SequenceFileInputFormat.class.getName(),
              "/hdfs/sequence",
              "/hdfs/partial");
      assertThat(result.exit()).as(result.err()).isEqualTo(2);
      assertThat(result.err()).contains("/hdfs/sequence is still open for writing");
    }
  }
}
