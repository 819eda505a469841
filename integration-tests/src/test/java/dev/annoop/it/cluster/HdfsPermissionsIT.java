package dev.annoop.it.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.harness.MiniCluster;
import dev.annoop.runtime.driver.JobDriver;
import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.tools.Tools;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.security.PrivilegedExceptionAction;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.AclEntry;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * On HDFS, no run lets anyone read a row who could not before. An outsider reads all that they can
 * before each file moves or is deleted, so this also holds wherever a run is killed.
 */
@Tag("faults")
class HdfsPermissionsIT {
  private static final String SECRET = "secret";
  private static final String CODING = "XOR-2-1-1024k";

  @Row
  record Pay(int day, String note) {}

  /**
   * Has an outsider look before each change. Tasks may load it anew, so it notes leaks in a file.
   */
  public static final class Watched extends DistributedFileSystem {
    @Override
    public boolean rename(Path from, Path to) throws IOException {
      look(getConf());
      return super.rename(from, to);
    }

    @Override
    public void rename(Path from, Path to, Options.Rename... options) throws IOException {
      look(getConf());
      super.rename(from, to, options);
    }

    @Override
    public boolean delete(Path path, boolean recursive) throws IOException {
      look(getConf());
      return super.delete(path, recursive);
    }

    static void look(Configuration conf) throws IOException {
      Configuration plain = new Configuration(conf);
      plain.unset("fs.hdfs.impl");
      try (FileSystem outsiders =
          FileSystem.newInstance(FileSystem.getDefaultUri(plain), plain, "outsider")) {
        lookAt(outsiders.getFileStatus(new Path(conf.get("watched"))), outsiders);
      } catch (InterruptedException e) {
        throw new AssertionError(e);
      }
    }

    private static void lookAt(FileStatus entry, FileSystem outsiders) throws IOException {
      try {
        if (entry.isDirectory()) {
          for (FileStatus child : outsiders.listStatus(entry.getPath())) {
            lookAt(child, outsiders);
          }
          return;
        }
        try (InputStream in = outsiders.open(entry.getPath())) {
          if (new String(in.readAllBytes(), UTF_8).contains(SECRET)) {
            Files.writeString(
                java.nio.file.Path.of(outsiders.getConf().get("leaks")),
                entry.getPath().toString());
          }
        }
      } catch (AccessControlException | FileNotFoundException e) {
        // There is nothing here for the outsider.
      }
    }
  }

  @TempDir java.nio.file.Path dir;
  private MiniCluster cluster;
  private DistributedFileSystem fs;
  private Path table;
  private Path day;

  /** A table that all may enter, and that the group {@code etl} writes. */
  private void createTable(String name) throws IOException {

    cluster = MiniCluster.shared();
    fs = cluster.dfs().getFileSystem();
    table = new Path("/permissions/" + name);
    day = new Path(table, "day=1");
    fs.mkdirs(day);
    for (Path folder : List.of(table, day)) {
      fs.setOwner(folder, "alice", "etl");
      fs.setPermission(folder, new FsPermission("775"));
    }
    cluster.write("/permissions/in.csv", "day,note\n1," + SECRET + "\n");
  }

  private Path put(String name, String group, String mode) throws IOException {
    Path file = new Path(day, name);
    cluster.write(file.toString(), "note\n" + SECRET + " " + name + "\n");
    fs.setOwner(file, "alice", group);
    fs.setPermission(file, new FsPermission(mode));
    return file;
  }

  private void runAs(boolean superuser, String command, String... groups) throws Exception {
    Configuration conf = new Configuration(fs.getConf());
    conf.set("mapreduce.framework.name", "local");
    conf.set("fs.hdfs.impl", Watched.class.getName());
    conf.setBoolean("fs.hdfs.impl.disable.cache", true);
    conf.set("watched", table.toString());
    conf.set("leaks", dir + "/leaks");

    UserGroupInformation user =
        superuser
            ? UserGroupInformation.getCurrentUser()
            : UserGroupInformation.createUserForTesting("bob-" + groups.length, groups);
    JobDriver driver =
        new JobDriver() {
          @Override
          public JobSpec define() {
            return JobSpec.named("copy")
                .mapper(Mapper.class, NullWritable.class, Pay.class)
                .inputRows(RowFormat.CSV, Pay.class)
                .outputRows(RowFormat.CSV, Pay.class)
                .partitionBy("day");
          }
        };
    driver.setConf(conf);
    PrivilegedExceptionAction<Integer> run =
        () ->
            command.equals("compact")
                ? Tools.run(conf, command, "--header=true", table.toString())
                : driver.run(new String[] {command, "/permissions/in.csv", table.toString()});
    assertThat(user.doAs(run)).isZero();
    Watched.look(conf);
    assertThat(dir.resolve("leaks")).doesNotExist();
  }

  /** All but the owner. */
  private String access(Path path) throws IOException {
    FileStatus status = fs.getFileStatus(path);
    return status.getGroup()
        + " "
        + status.getPermission()
        + " "
        + fs.getAclStatus(path).getEntries();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void mergedFilesHaveTheAccessOfTheirSources(boolean superuser) throws Exception {
    createTable("files-" + superuser);
    Set<String> before = new HashSet<>();
    for (int i = 0; i < 2; i++) {
      before.add(access(put("group" + i + ".csv", "hr", "640")));
      // Bob may read these, but is not in their group.
      Path foreign = put("foreign" + i + ".csv", "board", "600");
      fs.modifyAclEntries(foreign, AclEntry.parseAclSpec("group:etl:r--", true));
      before.add(access(foreign));
      Path listed = put("listed" + i + ".csv", "hr", "600");
      fs.modifyAclEntries(listed, AclEntry.parseAclSpec("group:etl:r--,user:carol:r--", true));
      before.add(access(listed));
    }
    fs.modifyAclEntries(day, AclEntry.parseAclSpec("default:user:outsider:r-x", true));

    runAs(superuser, "compact", "etl", "hr");

    Set<String> after = new HashSet<>();
    for (FileStatus file : fs.listStatus(day)) {
      after.add(access(file.getPath()));
      boolean merged = file.getPath().getName().contains("merged");
      assertThat(file.getOwner()).isEqualTo(merged && !superuser ? "bob-2" : "alice");
    }
    assertThat(after).isEqualTo(before);
    assertThat(fs.listStatus(day)).hasSize(superuser ? 3 : 4);
  }

  /** Only the folder keeps the outsider from its files, and Bob is not in its group. */
  @ParameterizedTest
  @CsvSource({
    "--append,false", "--append,true",
    "--overwrite=partitions,false", "--overwrite=partitions,true",
    "--overwrite=all,false", "--overwrite=all,true",
    "compact,false", "compact,true"
  })
  void aPartitionKeepsAllThatIsSetOnItAndGivesItToNewFiles(String command, boolean superuser)
      throws Exception {
    createTable(command.replace("=", "-") + superuser);
    cluster.write(table + "/_SUCCESS", "");
    fs.setOwner(day, "alice", "hr");
    fs.setPermission(day, new FsPermission("750"));
    fs.modifyAclEntries(
        day,
        AclEntry.parseAclSpec("group:etl:rwx,default:user:carol:r-x,default:other::r-x", true));
    fs.setQuota(day, 100, 100L << 30);
    fs.enableErasureCodingPolicy(CODING);
    fs.setErasureCodingPolicy(day, CODING);
    for (String name : List.of("a.csv", "b.csv")) {
      cluster.write(day + "/" + name, "note\n" + SECRET + "\n");
    }
    String folder = access(day);
    String createdThere = access(new Path(day, "a.csv"));

    runAs(superuser, command, "etl");

    assertThat(access(day)).isEqualTo(folder);
    assertThat(fs.getFileStatus(day).getOwner()).isEqualTo("alice");
    assertThat(fs.getQuotaUsage(day).getQuota()).isEqualTo(100);
    FileStatus[] written = fs.globStatus(new Path(day, "part-*"));
    assertThat(written).hasSize(1);
    assertThat(access(written[0].getPath())).isEqualTo(createdThere);
    assertThat(fs.getErasureCodingPolicy(written[0].getPath()).getName()).isEqualTo(CODING);
  }
}
