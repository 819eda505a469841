package dev.annoop.runtime.internal.shuffle.sort;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.security.PrivilegedExceptionAction;
import java.util.Arrays;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.IndexRecord;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.security.TokenCache;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileRunTest {
  @TempDir File dir;

  /** A fetcher whose disk fails moves a run from the middle of a file to the start of another. */
  @Test
  void anEncryptedRunCanBeReadAtAnotherOffset() throws IOException, InterruptedException {
    Credentials credentials = new Credentials();
    TokenCache.setEncryptedSpillKey(new byte[16], credentials);
    UserGroupInformation user = UserGroupInformation.createRemoteUser("task");
    user.addCredentials(credentials);
    assertThat(user.doAs((PrivilegedExceptionAction<String>) this::moveAndRead))
        .isEqualTo("key1value");
  }

  private String moveAndRead() throws IOException {
    JobConf job = new JobConf();
    job.setBoolean(MRJobConfig.MR_ENCRYPTED_INTERMEDIATE_DATA, true);
    FileSystem disk = FileSystem.getLocal(job).getRaw();
    File file = new File(dir, "runs");
    Path path = new Path(file.toURI());
    IndexRecord second;
    try (RunWriter out = new RunWriter(job, disk, path, null, 2)) {
      for (int partition = 0; partition < 2; partition++) {
        byte[] record = ("key" + partition + "value").getBytes(UTF_8);
        out.startPartition();
        out.add(record, 0, 4, record, 4, 5);
        out.endPartition();
      }
      second = out.index.getIndex(1);
    }
    byte[] both = Files.readAllBytes(file.toPath());
    Files.write(file.toPath(), Arrays.copyOfRange(both, (int) second.startOffset, both.length));
    FileRun moved = new FileRun(path, new IndexRecord(0, second.rawLength, second.partLength));
    StringBuilder read = new StringBuilder();
    try (RunReader run = moved.open(job, disk, null)) {
      while (run.next()) {
        read.append(new String(run.buffer, run.key, run.keyLength + run.valueLength, UTF_8));
      }
    }
    return read.toString();
  }
}
