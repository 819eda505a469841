package dev.annoop.runtime.internal.output.publish;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.runtime.internal.files.FileOps;
import dev.annoop.runtime.internal.files.LocalDisk;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.hadoop.Futures;
import dev.annoop.runtime.internal.logs.ReadLog;
import dev.annoop.runtime.internal.spi.sink.OutputMode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A commit that is stopped at any step, even again while it is undone, loses no file. */
class PublishingPropertyTest {
  @TempDir Path dir;

  private static Map<String, String> files(Random random, String content) {
    Map<String, String> files = new TreeMap<>(Map.of("_SUCCESS", content));
    for (int i = random.nextInt(6); i > 0; i--) {
      files.put(
          List.of("", "a/", "a/b/", "c/").get(random.nextInt(4)) + "part-" + random.nextInt(3),
          content);
    }
    return files;
  }

  private static void write(Path folder, Map<String, String> files) throws IOException {
    for (Map.Entry<String, String> file : files.entrySet()) {
      Files.createDirectories(folder.resolve(file.getKey()).getParent());
      Files.writeString(folder.resolve(file.getKey()), file.getValue());
    }
  }

  private static Map<String, String> read(Path folder) throws IOException {
    Map<String, String> files = new TreeMap<>();
    try (Stream<Path> all = Files.exists(folder) ? Files.walk(folder) : Stream.empty()) {
      for (Path file : all.filter(Files::isRegularFile).toList()) {
        files.put(folder.relativize(file).toString(), Files.readString(file, ISO_8859_1));
      }
    }
    files.keySet().removeIf(WorkFolder::isWork);
    return files;
  }

  /** Returns whether the work ended before the file system stopped taking changes. */
  private static boolean within(int changes, FileOps files, Futures.Work work) {
    AtomicInteger left = new AtomicInteger(changes);
    files.guard =
        () -> {
          if (left.getAndDecrement() <= 0) {
            throw new IOException("stopped");
          }
        };
    try {
      work.run();
      return true;
    } catch (IOException e) {
      assertThat(e).hasMessage("stopped");
      return false;
    }
  }

  @Test
  void readersSeeTheOldOutputOrTheNewOrNoSuccessMark() throws IOException {
    Configuration conf = new Configuration();
    conf.set("fs.file.impl", LocalDisk.class.getName());
    conf.setBoolean("fs.file.impl.disable.cache", true);
    for (int seed = 0; seed < 15; seed++) {
      Random random = new Random(seed * 7919L);
      Map<String, String> earlier = files(random, "old");
      Map<String, String> result = files(random, "new");
      for (int changes = 0; ; changes++) {
        Path output = Files.createTempDirectory(dir, "out");
        Path own = output.resolve("_annoop-1");
        write(output, earlier);
        FileOps files = new FileOps(UserPaths.fromFile(output.toFile()), conf);
        WorkFolder work = new WorkFolder(files, UserPaths.fromFile(own.toFile()));
        files.save(work.started, OutputSnapshot.stamps(files.tree(work.output, name -> false)));
        write(own.resolve("result"), result);
        files.write(work.finished, "");
        Publisher publisher = new Publisher(work);

        boolean published =
            within(changes, files, () -> publisher.publish(Target.of(OutputMode.ALL, null, null)));
        if (published) {
          assertThat(read(output)).isEqualTo(result);
          break;
        }
        if (Files.exists(output.resolve("_SUCCESS"))) {
          assertThat(read(output)).isIn(earlier, result);
        }
        boolean swapped = files.exists(work.swapped);
        if (read(own.resolve("earlier")).equals(earlier)
            && read(output).keySet().containsAll(Commit.load(files, work.commit).marks)) {
          // An object store moves a file by a copy, and may stop before it deletes the source.
          write(output, read(own.resolve("result")));
        }
        Futures.Work recovery =
            () -> {
              if (work.isHalfPublished()) {
                publisher.recover();
              }
            };
        boolean unused = within(random.nextInt(8), files, recovery);
        assertThat(within(1000, files, recovery)).isTrue();
        assertThat(read(output))
            .as("seed %d, %d changes", seed, changes)
            .isEqualTo(swapped ? result : earlier);
        assertThat(read(own.resolve("result"))).isEqualTo(swapped ? Map.of() : result);
      }
    }
  }

  @Test
  void anAppendThatIsStoppedAtAnyStepIsAllThereOrNotAtAllOnceRecovered() throws IOException {
    Configuration conf = new Configuration();
    conf.set("fs.file.impl", LocalDisk.class.getName());
    conf.setBoolean("fs.file.impl.disable.cache", true);
    for (int seed = 0; seed < 10; seed++) {
      Random random = new Random(seed * 7919L);
      Map<String, String> earlier = files(random, "old");
      Map<String, String> result = new TreeMap<>();
      files(random, "new")
          .forEach((name, content) -> result.put(name.replace("part-", "part-run-"), content));
      Map<String, String> both = new TreeMap<>(result);
      both.putAll(earlier);
      boolean published = false;
      for (int changes = 0; !published; changes++) {
        Path output = Files.createTempDirectory(dir, "out");
        write(output, earlier);
        write(output.resolve("_annoop-run/result"), result);
        FileOps files = new FileOps(UserPaths.fromFile(output.toFile()), conf);
        WorkFolder work =
            new WorkFolder(files, UserPaths.fromFile(output.resolve("_annoop-run").toFile()));
        files.save(work.started, Map.of());
        files.write(work.finished, "");
        FolderLog log = new FolderLog(files, work.output);
        addition("old")
            .save(
                files.create(
                    new org.apache.hadoop.fs.Path(work.output, "_annoop/read-0000000001-a.jsonl")));
        FolderLog.note(addition("new"), work);
        Publisher publisher = new Publisher(work);

        published =
            within(
                changes, files, () -> publisher.publish(Target.of(OutputMode.APPEND, null, null)));

        boolean decided = files.exists(work.commit);
        assertThat(data(output)).containsAllEntriesOf(earlier);
        if (!published && decided) {
          boolean unused = within(random.nextInt(8), files, publisher::recover);
          assertThat(within(1000, files, publisher::recover)).isTrue();
        }
        List<String> logged = new ArrayList<>();
        ReadLog.read(log, entry -> logged.add(entry.path));
        logged.removeIf(ReadLog.NAME.asMatchPredicate());
        assertThat(data(output))
            .as("seed %d, %d changes", seed, changes)
            .isEqualTo(decided ? both : earlier);
        assertThat(logged).isEqualTo(decided ? List.of("old", "new") : List.of("old"));
      }
    }
  }

  private static ReadLog.Addition addition(String path) {
    ReadLog.Entry entry = new ReadLog.Entry();
    entry.path = path;
    return new ReadLog.Addition(List.of(entry), 1);
  }

  private static Map<String, String> data(Path output) throws IOException {
    Map<String, String> files = read(output);
    files.keySet().removeIf(name -> name.startsWith("_annoop/") || name.startsWith(".annoop-log-"));
    return files;
  }
}
