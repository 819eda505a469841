package dev.annoop.it.tables;

import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.RowFormat;
import dev.annoop.harness.Command;
import dev.annoop.harness.RowJobs;
import dev.annoop.harness.TextFiles;
import dev.annoop.it.tables.HitsTable.Hit;
import dev.annoop.tools.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** On the local disk, files and folders keep who may read them, as {@code getfacl} shows it. */
class DiskPermissionsIT {
  @TempDir Path dir;

  private String sh(String script) throws Exception {
    return new Command(dir, Map.of(), "sh", "-ec", script).await().succeeded().out();
  }

  /** With the owner and the group, but not the name. */
  private String access(String files) throws Exception {
    return sh("getfacl -n " + files + " | grep -v '^# file'");
  }

  private void write(String mode) throws IOException {
    TextFiles.write(dir.resolve("in.csv"), "day,id\n1,1\n");
    RowJobs.driver(RowJobs.copy(Hit.class, RowFormat.CSV, RowFormat.CSV).partitionBy("day"))
        .execute(mode, dir + "/in.csv", dir + "/table");
  }

  @Test
  void mergedFilesHaveTheAccessOfTheirSourcesAndOthersMergeApart() throws Exception {
    sh(
        """
        mkdir table; cd table
        for file in own1 own2 acl1 acl2 other1 other2 plain1 plain2 lone; do echo $file > $file.txt; done
        chmod 600 own* acl* other*; chmod 640 plain*; chmod 604 lone*
        setfacl -m g:4321:r acl*; setfacl -m u:4321:r other*
        if [ $(id -u) = 0 ]; then chown 1234:1235 own* acl*; fi
        setfacl -dm u:999:r .
        """);
    Map<String, String> before = new HashMap<>();
    for (String kind : List.of("own", "acl", "other", "plain")) {
      before.put(kind + "1\n" + kind + "2\n", access("table/" + kind + "1.txt"));
    }
    before.put("lone\n", access("table/lone.txt"));

    assertThat(Tools.run(new Configuration(), "compact", "--min-age=0", dir + "/table")).isZero();

    Map<String, String> after = new HashMap<>();
    for (String file : sh("ls table/*.txt").lines().toList()) {
      after.put(Files.readString(dir.resolve(file)), access(file));
    }
    assertThat(after).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(strings = {"--append", "--overwrite=partitions", "--overwrite=all"})
  void aPartitionKeepsItsAccessAndGivesItToNewFiles(String mode) throws Exception {
    write("--append");
    sh(
        """
        cd table/day=1; rm part-*; touch part-0.csv
        if [ $(id -u) = 0 ]; then chown 1234:1235 .; fi
        chmod 2750 .; setfacl -m u:4321:rx,d:u:4321:r,d:g::r,d:o::- .; touch model; mv model ../..
        """);
    String folder = access("table/day=1");

    write(mode);

    assertThat(access("table/day=1")).isEqualTo(folder);
    assertThat(access("table/day=1/*-m-00000.csv"))
        .isEqualTo(access("model"))
        .contains("other::---");
  }

  @Test
  void aPartitionThatIsSpelledAnewHasTheAccessOfTheOldFolder() throws Exception {
    sh(
        "mkdir -p table/day=01; cd table/day=01; echo id > a.csv; chmod 750 .; setfacl -m"
            + " u:4321:rx,d:o::- .");
    String folder = access("table/day=01");
    write("--overwrite=partitions");
    assertThat(dir.resolve("table/day=01")).doesNotExist();
    assertThat(access("table/day=1")).isEqualTo(folder);
  }
}
