package dev.annoop.runtime.internal.orc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.runtime.driver.JobDriver;
import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.runtime.internal.input.bytes.FileBytes;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.format.FileMerger;
import dev.annoop.runtime.internal.spi.format.Mergeable;
import dev.annoop.runtime.internal.spi.format.StoredFile;
import dev.annoop.runtime.internal.spi.read.RowBuilder;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.internal.spi.row.RowWriter;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import dev.annoop.testing.JobTester;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.StripeInformation;
import org.apache.orc.TypeDescription;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** ORC as Annoop writes, appends and merges it, beside the files of other writers. */
class OrcTablesTest {
  private static final Heap ROOMY = Heap.ofThisProcess();

  @TempDir Path dir;
  private final List<PieceBytes> opened = new ArrayList<>();

  @AfterEach
  void closeFiles() throws IOException {
    for (PieceBytes bytes : opened) {
      bytes.close();
    }
  }

  private static Path sample(String name) {
    return Path.of("src/test/resources/foreign", name + ".orc").toAbsolutePath();
  }

  private static JobDriver copy(Class<?> row, RowFormat from, RowFormat to) {
    return new JobDriver() {
      @Override
      public JobSpec define() {
        return JobSpec.named("copy")
            .mapper(Mapper.class, NullWritable.class, row)
            .combineSmallFiles()
            .inputRows(from, row)
            .outputRows(to, row);
      }
    };
  }

  private static <R> List<R> read(Path file, Class<R> row, String... options) throws IOException {
    return JobTester.of(copy(row, RowFormat.ORC, RowFormat.JSON))
        .file("a", Files.readAllBytes(file))
        .options(options)
        .run()
        .rows(row);
  }

  private static Path write(Path file, InstantType instants, Heap heap, List<?> rows)
      throws IOException {
    Files.createDirectories(file.getParent());
    DataType row = DataType.ofRow(rows.get(0).getClass());
    try (RowWriter out =
        new OrcRowWriter(Files.newOutputStream(file), row, instants, "SNAPPY", heap)) {
      for (Object each : rows) {
        out.write(each);
      }
    }
    return file;
  }

  private StoredFile stored(Path file, Heap heap) throws IOException {
    Piece piece = Piece.whole(file.toUri().toString(), Files.size(file));
    PieceBytes bytes = new FileBytes(new Configuration(), List.of(piece), new byte[0], false);
    opened.add(bytes);
    return StoredFile.open(piece, bytes, heap);
  }

  private Collection<String> conflicts(Path file, Class<?> row) throws IOException {
    Piece piece = Piece.whole(file.toUri().toString(), Files.size(file));
    try (PieceBytes bytes = new FileBytes(new Configuration(), List.of(piece), new byte[0], true)) {
      return new OrcRows()
          .schemas()
          .conflicts(new RowSpec(RowFormat.ORC, row), DataType.ofRow(row), piece, bytes)
          .conflicts
          .values();
    }
  }

  private Reader open(Path file) throws IOException {
    return OrcFiles.open(stored(file, ROOMY));
  }

  private Path merge(Path file, Heap heap) throws IOException {
    Path merged = Files.createTempFile(dir, "", ".orc");
    Mergeable source = new OrcRows().merging().open(stored(file, heap));

    try (FileMerger out = source.startMerge(Files.newOutputStream(merged))) {
      out.add(source);
    }
    return merged;
  }

  @Row
  record Seen(Instant at) {}

  @Row
  record Clocked(LocalDateTime at) {}

  private static final List<Seen> SEEN =
      Stream.of("0001-01-01T00:00:00Z", "1969-07-20T20:17:40.5Z", "2027-11-07T06:30:00.123456789Z")
          .map(text -> new Seen(Instant.parse(text)))
          .toList();

  @Test
  void anInstantIsATimestampThatAnnoopKnowsAgain() throws IOException {
    Path earlier = write(dir.resolve("earlier"), InstantType.WITH_LOCAL_ZONE, ROOMY, SEEN);
    copy(Seen.class, RowFormat.ORC, RowFormat.ORC).execute(earlier.toString(), dir + "/new");
    Path file = parts(dir.resolve("new")).get(0);

    assertThat(open(file).getSchema()).hasToString("struct<at:timestamp>");
    assertThat(OrcColumns.in(stored(merge(file, ROOMY), ROOMY)).columns().get(0).classes)
        .containsExactly(Instant.class);
    assertThat(read(file, Seen.class)).isEqualTo(SEEN);
    assertThat(conflicts(file, Clocked.class))
        .containsExactly("the column at is timestamp of instants, and this job writes timestamp");
    assertThat(new OrcRows().merging().open(stored(file, ROOMY)).kind())
        .isNotEqualTo(new OrcRows().merging().open(stored(earlier, ROOMY)).kind());
  }

  @Test
  void damageThatOpeningMeetsIsReportedAsThatOfTheFile() throws IOException {
    byte[] whole = Files.readAllBytes(write(dir.resolve("whole"), InstantType.MARKED, ROOMY, SEEN));
    Set<String> failed = new HashSet<>();
    for (int at = 0; at < whole.length; at++) {
      byte[] bytes = whole.clone();
      bytes[at] ^= 0x11;
      Path file = Files.write(dir.resolve("damaged"), bytes);
      Throwable merging = catchThrowable(() -> OrcMerge.of(stored(file, ROOMY)));
      Throwable reading =
          catchThrowable(
              () ->
                  Stripes.forTask(new RowBuilder(DataType.ofRow(Seen.class)))
                      .read(stored(file, ROOMY)));
      for (Throwable failure : Stream.of(merging, reading).filter(Objects::nonNull).toList()) {
        assertThat(failure).as("byte %d", at).isInstanceOf(IOException.class);
        failed.add(failure.getMessage());
      }
    }
    assertThat(failed).contains("the ORC file is damaged");
  }

  private static List<Path> parts(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.getFileName().toString().startsWith("part-")).toList();
    }
  }

  @ParameterizedTest
  @EnumSource
  void anAppendKeepsToTheTablesTypeOfInstants(InstantType instants) throws IOException {
    Path table = dir.resolve("table");
    write(table.resolve("part-0.orc"), instants, ROOMY, SEEN);
    Path input = write(dir.resolve("in"), InstantType.MARKED, ROOMY, SEEN);

    copy(Seen.class, RowFormat.ORC, RowFormat.ORC)
        .execute("--append", input.toString(), table.toString());

    assertThat(parts(table)).hasSize(2);
    for (Path part : parts(table)) {
      assertThat(InstantType.in(open(part))).hasValue(instants);
      assertThat(read(part, Seen.class)).isEqualTo(SEEN);
    }
  }

  @Row
  record Outer(List<Seen> inner) {}

  @Row
  record OtherOuter(List<Clocked> inner) {}

  @Test
  void aFieldInsideAStructMayNotChangeItsType() throws IOException {
    Path file = write(dir.resolve("a"), InstantType.MARKED, ROOMY, List.of(new Outer(SEEN)));

    assertThat(conflicts(file, Outer.class)).isEmpty();
    assertThat(conflicts(file, OtherOuter.class))
        .anySatisfy(clash -> assertThat(clash).contains("inner.at"));
  }

  @Row
  record Old(LocalDateTime tl, LocalDate dt) {}

  @Test
  void arrowsOldTimesAreReadAndMergedAsItMeantThem() throws IOException {
    for (Path file : List.of(sample("before-1970"), merge(sample("before-1970"), ROOMY))) {
      assertThat(read(file, Old.class))
          .extracting(row -> row.tl() + " " + row.dt())
          .containsExactly(
              "1969-07-20T20:17:40.500 1500-01-01",
              "1969-12-31T23:59:59.250 0001-01-01",
              "1971-01-01T00:00:00.500 1900-01-01");
      assertThat(read(file, Old.class, "--where=dt = 0001-01-01", "--where=tl < 1970-01-01T00:00"))
          .hasSize(1);
    }
    for (Path file : List.of(sample("fractions"), merge(sample("fractions"), ROOMY))) {
      assertThat(read(file, Seen.class, "--where=at < 1970-01-01T00:00:00Z"))
          .isEqualTo(
              LongStream.range(0, 600)
                  .mapToObj(i -> new Seen(Instant.EPOCH.minusNanos(i * 7_919_000_123L + 1)))
                  .toList());
    }
  }

  @Row
  record Intervals(String d, String y) {}

  @Row
  record Raw(long d) {}

  @Test
  void anIntervalIsNeverARawNumber() throws IOException {
    assertThat(read(sample("spark-interval"), Intervals.class))
        .containsExactly(new Intervals("PT26H", "P1Y2M"));
    assertThatThrownBy(() -> read(sample("spark-interval"), Raw.class, "--where=d < 0"))
        .hasMessageContaining("PT26H");
  }

  @Test
  void aFileOfPlainValuesHasNoColumns() throws IOException {
    Path file = dir.resolve("numbers");
    OrcFile.createWriter(
            new org.apache.hadoop.fs.Path(file.toUri()),
            OrcFile.writerOptions(new Configuration()).setSchema(TypeDescription.createLong()))
        .close();

    assertThatThrownBy(() -> OrcColumns.in(stored(file, ROOMY)))
        .hasMessage("it holds values of the type bigint, not rows");
  }

  @Row
  record Wide(String text) {}

  @Test
  void wideRowsKeepStripesAndBatchesSmall() throws IOException {
    Heap heap = new Heap(48 << 20, "Raise it");
    Random random = new Random(1);
    byte[] noise = new byte[30_000];
    List<Wide> rows = new ArrayList<>();
    for (int i = 0; i < 300; i++) {
      random.nextBytes(noise);
      rows.add(new Wide(Base64.getEncoder().encodeToString(noise)));
    }
    Path file = write(dir.resolve("wide"), InstantType.MARKED, heap, rows);
    Path whole = write(dir.resolve("whole"), InstantType.MARKED, new Heap(1L << 30, ""), rows);

    assertThat(open(file).getStripes())
        .hasSizeGreaterThan(2)
        .allMatch(stripe -> stripe.getLength() <= heap.bytes / 12);
    assertThat(open(merge(whole, heap)).getStripes()).hasSizeGreaterThan(2);
    assertThat(read(file, Wide.class)).isEqualTo(rows);
    assertThat(firstBatch(whole, heap)).isBetween(1, 30);
    assertThatThrownBy(() -> firstBatch(whole, new Heap(4 << 20, "Raise it")))
        .hasMessageContainingAll("stripe of", "does not fit");
  }

  private int firstBatch(Path file, Heap heap) throws IOException {
    StoredFile stored = stored(file, heap);
    Reader reader = OrcFiles.open(stored);
    StripeInformation first = reader.getStripes().get(0);
    boolean[] all = new boolean[2];
    Arrays.fill(all, true);
    VectorizedRowBatch batch = reader.getSchema().createRowBatch();
    try (StripeRows rows = new StripeRows(new StripeBytes(stored, reader, first), all, heap)) {
      rows.next(batch);
      return batch.size;
    }
  }
}
