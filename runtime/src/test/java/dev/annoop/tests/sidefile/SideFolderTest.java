package dev.annoop.tests.sidefile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.runtime.driver.JobDriver;
import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.runtime.fields.Option;
import dev.annoop.runtime.fields.SideFile;
import dev.annoop.tests.JobTest;
import dev.annoop.tests.Packing;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.io.Text;
import org.junit.jupiter.api.Test;

/** A side file may be another job's output. */
class SideFolderTest extends JobTest {
  static class Show extends Echo {
    Map<String, String> table;

    @Override
    protected void map(Object key, Text line, Context context)
        throws IOException, InterruptedException {
      super.map(key, new Text(new TreeMap<>(table).toString()), context);
    }
  }

  public static class Driver extends JobDriver {
    @Override
    public JobSpec define() {
      return job(Show.class)
          .field(
              Show.class,
              Option.cacheFile("table", SideFile.MAP),
              (show, table) -> show.table = table);
    }
  }

  @Test
  void itsPartsAreOneTable() throws IOException {
    write("in", "x");
    write("table/part-r-00000", "\uFEFFa\t1");
    write("table/part-r-00001.gz", gzip(utf8("\uFEFFb\t2\r\n")));
    write("table/part-r-00002.zst", Packing.compress(".zst", utf8("c\t3\n")));
    write("table/part-r-00003", "");
    write("table/_SUCCESS", "no\t0");
    write("table/_skipped/part-m-00000.jsonl", "no\t0");
    assertThat(lines(new Driver(), "--table", "@/table", "@/in"))
        .containsExactly("{a=1, b=2, c=3}");
    write("table/part-r-00003", "a\t9\n");
    run(new Driver(), "--table", "@/table", "@/in", "@/x").refused("part-r-00003");
  }
}
