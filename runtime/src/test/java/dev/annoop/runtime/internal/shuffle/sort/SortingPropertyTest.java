package dev.annoop.runtime.internal.shuffle.sort;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.runtime.internal.hadoop.SerDe;
import dev.annoop.runtime.internal.spi.Bytes;
import dev.annoop.runtime.internal.spi.KeyTable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The hash table, the sort and the merge, each against the JDK's collections. */
class SortingPropertyTest {
  private static final Text.Comparator ORDER = new Text.Comparator();
  private static final Comparator<Entry> BY_KEY =
      Comparator.comparing(entry -> new Text(entry.key()));

  private record Entry(int partition, String key, int serial) {}

  /** Long shared prefixes, zeros and repeats are what a radix sort could get wrong. */
  private static List<Entry> entries(Random random, int partitions) {
    String shared = "p".repeat(random.nextInt(4) * random.nextInt(50));
    int longest = 1 + random.nextInt(random.nextBoolean() ? 4 : 20);
    return IntStream.range(0, random.nextInt(random.nextBoolean() ? 50 : 3000))
        .mapToObj(
            serial ->
                new Entry(
                    random.nextInt(partitions),
                    random
                        .ints(random.nextInt(longest), 0, 3)
                        .mapToObj(i -> "\0aé".substring(i, i + 1))
                        .collect(joining("", random.nextInt(500) == 0 ? "" : shared, "")),
                    serial))
        .toList();
  }

  private static SortBuffer buffer(List<Entry> entries) throws IOException {
    SortBuffer buffer = new SortBuffer(1 << 24, () -> 0.5);
    SerDe keys = new SerDe(new Configuration(false), Text.class);
    for (Entry entry : entries) {
      byte[] key = keys.toBytes(new Text(entry.key()));
      byte[] serial = ByteBuffer.allocate(4).putInt(entry.serial()).array();
      buffer.add(entry.partition(), key, 0, key.length, serial, 0, 4);
    }
    return buffer;
  }

  @Test
  void theTableNumbersEachKeyOfEachPartitionOnce() {
    for (int seed = 0; seed < 100; seed++) {
      KeyTable table = new KeyTable();
      Map<List<Object>, Integer> oracle = new HashMap<>();
      for (Entry entry : entries(new Random(seed * 7919L), 3)) {
        byte[] text = entry.key().getBytes(UTF_8);
        Bytes key = new Bytes();
        key.write(text, 0, text.length);
        // Half of the runs have few hashes, so that keys collide.
        int hash = KeyTable.hash(entry.partition(), key, 0, key.length) & (seed % 2 == 0 ? -1 : 7);
        int number = table.numberOf(hash, entry.partition(), key, 0, key.length);
        assertThat(number)
            .as("seed %d", seed)
            .isEqualTo(
                oracle.computeIfAbsent(
                    List.of(entry.partition(), entry.key()), unused -> oracle.size()));
        assertThat(table.partition(number)).isEqualTo(entry.partition());
        assertThat(new String(table.keys.array, table.start(number), table.length(number), UTF_8))
            .isEqualTo(entry.key());
      }
    }
  }

  @Test
  void theSortIsStableByPartitionAndKey() throws IOException {
    for (int seed = 0; seed < 150; seed++) {
      List<Entry> entries = entries(new Random(seed * 7919L), 1 + seed % 4);
      SortBuffer buffer = buffer(entries);
      BufferSort sort =
          new BufferSort(buffer, 4, ORDER, seed % 3 == 0 ? null : KeyBytes.OF_TEXT, () -> {});
      List<Entry> sorted = new ArrayList<>();
      for (MemoryRun run : sort.runs()) {
        RunReader reader = run.open();
        while (reader.next()) {
          sorted.add(entries.get(buffer.records.intAt(reader.key + reader.keyLength)));
        }
      }
      assertThat(sorted)
          .as("seed %d", seed)
          .isEqualTo(
              entries.stream()
                  .sorted(Comparator.comparingInt(Entry::partition).thenComparing(BY_KEY))
                  .toList());
    }
  }

  @Test
  void theMergeKeepsEqualKeysInTheOrderOfTheirRuns(@TempDir Path dir) throws IOException {
    JobConf job = new JobConf();
    FileSystem disk = FileSystem.getLocal(job).getRaw();
    for (int seed = 0; seed < 25; seed++) {
      Random random = new Random(seed * 7919L);
      List<Entry> entries = entries(random, 1);
      List<RunReader> runs = new ArrayList<>();
      for (int from = 0, to; from < entries.size(); from = to) {
        to = Math.min(entries.size(), from + random.nextInt(2 + entries.size() / 3));
        SortBuffer buffer = buffer(entries.subList(from, to).stream().sorted(BY_KEY).toList());
        org.apache.hadoop.fs.Path file =
            new org.apache.hadoop.fs.Path(dir + "/" + seed + "-" + runs.size());
        RunWriter out = new RunWriter(job, disk, file, null, 1);
        try (out) {
          out.startPartition();
          out.addAll(
              new MemoryRun(
                  buffer,
                  IntStream.iterate(SortBuffer.HEADER, buffer::next).limit(buffer.count).toArray(),
                  0,
                  buffer.count));
          out.endPartition();
        }
        runs.add(new FileRun(file, out.index.getIndex(0)).open(job, disk, null));
      }
      List<Entry> merged = new ArrayList<>();
      LoserTree tree = new LoserTree(runs, ORDER, seed % 2 == 0 ? null : KeyBytes.OF_TEXT);
      while (tree.next()) {
        merged.add(entries.get(tree.getValue().readInt()));
      }
      assertThat(merged).as("seed %d", seed).isEqualTo(entries.stream().sorted(BY_KEY).toList());
    }
  }
}
