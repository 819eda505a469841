package dev.annoop.tests.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.tests.JobTest;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.junit.jupiter.api.Test;

class WholeFileTest extends JobTest {
  static class Show extends Mapper<Object, Object, Text, NullWritable> {
    @Override
    protected void map(Object path, Object content, Context context)
        throws IOException, InterruptedException {
      // The whole array, which in stock readers has a stale tail.
      String text =
          content instanceof BytesWritable bytes
              ? new String(bytes.getBytes(), UTF_8)
              : content.toString();
      context.write(new Text(path + "=" + text.replace("\n", "/")), NullWritable.get());
    }
  }

  private static JobSpec whole(Class<?> key, Class<?> value) {
    return job(Show.class).wholeFile(key, value).combineSmallFiles();
  }

  @Test
  void eachFileIsOneRecordAtAnySplitSize() throws IOException {
    write("in/a", "AAAABBBBCCCC");
    write("in/b", "");
    write("in/c.gz", gzip(utf8("x\n".repeat(3000))));
    String in = "file:" + dir + "/in/";
    assertThat(lines(whole(Text.class, BytesWritable.class).maxSplitSize("4"), "@/in"))
        .containsExactlyInAnyOrder(
            in + "a=AAAABBBBCCCC", in + "b=", in + "c.gz=" + "x/".repeat(3000));
  }

  @Test
  void textIsDecodedStrictlyWithoutItsByteOrderMark() throws IOException {
    write("a", "\uFEFFé\n");
    write("b", "\uFEFF中".getBytes(StandardCharsets.UTF_16LE));
    assertThat(lines(whole(NullWritable.class, Text.class), "@/a")).containsExactly("(null)=é/");
    assertThat(lines(whole(NullWritable.class, Text.class), "--charset", "UTF-16LE", "@/b"))
        .containsExactly("(null)=中");
    run(whole(Text.class, Text.class), "@/b", "@/x").failed(dir + "/b", "--charset UTF-16");
  }

  @Test
  void theLimitCountsAfterDecompression() throws IOException {
    write("fits.gz", gzip(new byte[1024]));
    write("bomb.gz", gzip(new byte[1025]));
    write("large", new byte[1025]);
    JobSpec small = whole(Text.class, BytesWritable.class).maxFileSize("1k");
    assertThat(lines(small, "@/fits.gz")).hasSize(1);
    run(small, "@/bomb.gz", "@/x").failed(dir + "/bomb.gz", "maxFileSize");
    run(small, "@/large", "@/x").refused(dir + "/large", "maxFileSize");
  }
}
