package dev.annoop.tests.input;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.tests.JobTest;
import dev.annoop.tests.Packing;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A file that is cut or corrupted gives all its lines, or none and a listed skip. */
@Tag("slow")
class DamagePropertyTest extends JobTest {
  private static final int CASES = 150;

  @ParameterizedTest
  @ValueSource(
      strings = {
        ".gz",
        ".bz2",
        ".xz",
        ".zst",
        ".lz4",
        ".sz",
        ".zip",
        ".tar",
        ".tar.gz",
        ".tar.zst",
        ".tar.xz"
      })
  @Timeout(120)
  void damageIsListedOrHarmless(String suffix) throws IOException {
    Random random = new Random(suffix.hashCode());
    List<String> first = random.ints(60, 0, 500).mapToObj(n -> "first " + n).toList();
    List<String> second = random.ints(60, 0, 500).mapToObj(n -> "second " + n).toList();
    List<String> all = Stream.concat(first.stream(), second.stream()).toList();
    boolean archive = suffix.matches(".zip|.tar.*");
    byte[] whole =
        archive
            ? Packing.archive(suffix, "a", String.join("\n", first), "b", String.join("\n", second))
            : Packing.compress(suffix, utf8(String.join("\n", all)));
    write("in/whole" + suffix, whole);
    for (int n = 0; n < CASES; n++) {
      // Headers and trailers get more than their share.
      int at =
          n % 5 == 0
              ? 1 + random.nextInt(30)
              : n % 5 == 1
                  ? whole.length - 1 - random.nextInt(30)
                  : 1 + random.nextInt(whole.length - 1);
      // Framed Snappy may end after its header, or go on with a chunk that readers must ignore.
      at += suffix.equals(".sz") && at == 10 ? 1 : 0;
      write("in/cut-" + n + suffix, Arrays.copyOf(whole, at));
      byte[] corrupt = whole.clone();
      // A plain tar has checksums for its headers alone.
      corrupt[suffix.equals(".tar") ? at % 512 : at] ^= (byte) (1 + random.nextInt(255));
      write("in/corrupt-" + n + suffix, corrupt);
    }
    Map<String, List<String>> read =
        lines(job(Tagged.class).combineSmallFiles(), "--skip-bad-files", "100%", "@/in").stream()
            .collect(
                groupingBy(
                    line -> line.split(":", 2)[0],
                    mapping(line -> line.split(":", 2)[1], toList())));
    List<String> skipped =
        SkippingTest.listed(dir.resolve("out")).stream()
            .map(item -> item.replaceFirst(".*?/in/([^\"]*)\".*", "$1"))
            .toList();
    assertThat(read.get("whole" + suffix)).isEqualTo(all);
    assertThat(skipped).doesNotHaveDuplicates().hasSizeGreaterThan(CASES);
    for (String name : dir.resolve("in").toFile().list()) {
      assertThat(read.get(name)).as(name).isEqualTo(skipped.contains(name) ? null : all);
    }
    run(echo(), "@/in/" + skipped.get(0), "@/x")
        .failed("Cannot read " + dir + "/in/" + skipped.get(0));
  }

  static class Tagged extends Echo {
    @Override
    protected void map(Object key, Text line, Context context)
        throws IOException, InterruptedException {
      String file =
          ((FileSplit) context.getInputSplit())
              .getPath()
              .toString()
              .replaceFirst(".*/in/([^/]*).*", "$1");
      super.map(key, new Text(file + ":" + line), context);
    }
  }
}
