package dev.annoop.runtime.internal.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.Column;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.runtime.driver.JobDriver;
import dev.annoop.runtime.driver.JobSpec;
import dev.annoop.runtime.internal.parquet.write.ParquetRowWriter;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.testing.JobTester;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.plain.PlainValuesWriter;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Annoop's pages against the library's own reader and writer, over many pages and row groups. */
class PagesPropertyTest {
  @TempDir Path dir;

  @Row
  record Sample(
      long id,
      Integer code,
      String word,
      Boolean flag,
      double level,
      @Column(precision = 9, scale = 2) BigDecimal price,
      List<Integer> parts) {}

  /** Its columns pass from runs to few values to many, so that each dictionary overflows. */
  private static List<Sample> samples(long seed, int count) {
    Random random = new Random(seed);
    return IntStream.range(0, count)
        .mapToObj(
            i -> {
              int spread =
                  i < count / 4 ? 1 + i / 2000 : i < count / 2 ? 300 : Integer.MAX_VALUE / 4;
              boolean absent = i % 30_000 > 21_000 && (i / 100 % 2 == 0 || random.nextBoolean());
              return new Sample(
                  random.nextInt(spread) - 7L,
                  absent ? null : random.nextInt(spread) - 100,
                  absent
                      ? null
                      : "é".repeat(random.nextInt(2)) + "sharedstart" + random.nextInt(spread),
                  absent ? null : random.nextInt(spread) % 2 == 0,
                  random.nextInt(spread) / 4.0 + 1,
                  absent ? null : BigDecimal.valueOf(random.nextInt(spread) - 100, 2),
                  absent ? null : random.ints(random.nextInt(3), 0, spread).boxed().toList());
            })
        .toList();
  }

  private Path write(List<Sample> rows, long heap) throws IOException {
    return write(Sample.class, rows, CompressionCodecName.SNAPPY, new Heap(heap, ""));
  }

  private <R> Path write(Class<R> type, List<R> rows, CompressionCodecName codec, Heap heap)
      throws IOException {
    Path file = dir.resolve("ours");
    try (ParquetRowWriter sink =
        new ParquetRowWriter(
            Files.newOutputStream(file), DataType.ofRow(type), null, codec, heap)) {
      for (R row : rows) {
        sink.write(row);
      }
    }
    return file;
  }

  private static ParquetFileReader open(Path file) throws IOException {
    return ParquetFileReader.open(new LocalInputFile(file));
  }

  private static List<Group> groups(ParquetFileReader reader, PageReadStore pages) {
    MessageType schema = reader.getFileMetaData().getSchema();
    org.apache.parquet.io.RecordReader<Group> records =
        new ColumnIOFactory()
            .getColumnIO(schema)
            .getRecordReader(pages, new GroupRecordConverter(schema));
    return Stream.generate(records::read).limit(pages.getRowCount()).toList();
  }

  private static Sample sample(Group row) {
    boolean absent = row.getFieldRepetitionCount("code") == 0;
    Group parts = absent ? null : row.getGroup("parts", 0);
    return new Sample(
        row.getLong("id", 0),
        absent ? null : row.getInteger("code", 0),
        absent ? null : row.getString("word", 0),
        absent ? null : row.getBoolean("flag", 0),
        row.getDouble("level", 0),
        absent ? null : price(row.getBinary("price", 0)),
        absent
            ? null
            : IntStream.range(0, parts.getFieldRepetitionCount(0))
                .mapToObj(i -> parts.getGroup(0, i).getInteger(0, 0))
                .toList());
  }

  private static BigDecimal price(Object stored) {
    return new BigDecimal(new BigInteger(((Binary) stored).getBytes()), 2);
  }

  @ParameterizedTest
  @ValueSource(longs = {2 << 20, 1 << 30})
  void theLibraryReadsOurRowsAndTheirStatisticsAreExact(long heap) throws IOException {
    List<Sample> rows = samples(heap, 70_000);
    List<Sample> read = new ArrayList<>();
    try (ParquetFileReader reader = open(write(rows, heap))) {
      for (BlockMetaData block : reader.getRowGroups()) {
        List<Sample> group =
            groups(reader, reader.readNextRowGroup()).stream()
                .map(PagesPropertyTest::sample)
                .toList();
        read.addAll(group);
        checkStatistics(block, 0, group, Sample::id, Long.class::cast);
        checkStatistics(block, 1, group, Sample::code, Integer.class::cast);
        checkStatistics(
            block, 2, group, Sample::word, stored -> ((Binary) stored).toStringUsingUTF8());
        checkStatistics(block, 3, group, Sample::flag, Boolean.class::cast);
        checkStatistics(block, 4, group, Sample::level, Double.class::cast);
        checkStatistics(block, 5, group, Sample::price, PagesPropertyTest::price);
      }
      assertThat(reader.getRowGroups().size() > 1).isEqualTo(heap < 1 << 30);
      assertThat(reader.getRowGroups().get(0).getColumns().get(2).hasDictionaryPage()).isTrue();
    }
    assertThat(read.equals(rows)).isTrue();
  }

  private static <T extends Comparable<T>> void checkStatistics(
      BlockMetaData block,
      int column,
      List<Sample> rows,
      Function<Sample, T> field,
      Function<Object, T> ofStored) {
    Statistics<?> statistics = block.getColumns().get(column).getStatistics();
    List<T> values = rows.stream().map(field).filter(Objects::nonNull).toList();
    assertThat(statistics.getNumNulls()).isEqualTo(rows.size() - values.size());
    assertThat(ofStored.apply(statistics.genericGetMin())).isEqualTo(Collections.min(values));
    assertThat(ofStored.apply(statistics.genericGetMax())).isEqualTo(Collections.max(values));
  }

  @ParameterizedTest
  @CsvSource({"PARQUET_1_0,true", "PARQUET_1_0,false", "PARQUET_2_0,true", "PARQUET_2_0,false"})
  void weReadWhatTheLibraryWrites(ParquetProperties.WriterVersion version, boolean dictionary)
      throws IOException {
    List<Sample> rows = samples(1, 25_000);
    Path theirs = rewrite(write(rows, 1 << 30), version, dictionary);
    assertThat(ParquetRowsTest.read(theirs, Sample.class).equals(rows)).isTrue();
  }

  @Row
  record Words(List<String> word) {}

  /** The first version of the format allows that, and older writers do it. */
  @Test
  void aRowMayGoOnInTheNextPages() throws IOException {
    MessageType schema = MessageTypeParser.parseMessageType("message m { repeated binary word; }");
    ColumnDescriptor column = schema.getColumns().get(0);
    Path file = dir.resolve("cut");
    ParquetFileWriter out =
        new ParquetFileWriter(
            new LocalOutputFile(file),
            schema,
            ParquetFileWriter.Mode.CREATE,
            1 << 20,
            0,
            null,
            ParquetProperties.builder().build());
    out.start();
    out.startBlock(5);
    out.startColumn(column, 9, CompressionCodecName.UNCOMPRESSED);
    // A capital starts a row, and a dash is a row with no words.
    for (String page : List.of("AbC", "d", "e-F", "Gh")) {
      ValuesWriter repetitions =
          ParquetProperties.builder().build().newRepetitionLevelWriter(column);
      ValuesWriter definitions =
          ParquetProperties.builder().build().newDefinitionLevelWriter(column);
      ValuesWriter values = new PlainValuesWriter(64, 64, new HeapByteBufferAllocator());
      for (int i = 0; i < page.length(); i++) {
        char letter = page.charAt(i);
        repetitions.writeInteger(Character.isLowerCase(letter) ? 1 : 0);
        definitions.writeInteger(letter == '-' ? 0 : 1);
        if (letter != '-') {
          values.writeBytes(Binary.fromString(String.valueOf(letter)));
        }
      }
      BytesInput bytes =
          BytesInput.concat(repetitions.getBytes(), definitions.getBytes(), values.getBytes());
      out.writeDataPage(
          page.length(),
          (int) bytes.size(),
          bytes,
          Statistics.createStats(column.getPrimitiveType()),
          page.replaceAll("[a-z]", "").length(),
          Encoding.RLE,
          Encoding.RLE,
          Encoding.PLAIN);
    }
    out.endColumn();
    out.endBlock();
    out.end(Map.of());
    assertThat(ParquetRowsTest.read(file, Words.class))
        .extracting(row -> String.join("", row.word()))
        .containsExactly("Ab", "Cde", "", "F", "Gh");
  }

  @Row
  record Note(String text) {}

  /** Compaction keeps that codec, and Spark reads it with Hadoop's decompressor. */
  @Test
  void largePagesInHadoopsLz4AreReadByTheLibrary() throws IOException {
    Random random = new Random(1);
    List<Note> rows =
        Stream.generate(() -> new Note(new BigInteger(200, random).toString(36)))
            .limit(20_000)
            .toList();
    Path file = write(Note.class, rows, CompressionCodecName.LZ4, Heap.ofThisProcess());
    List<Note> read = new ArrayList<>();
    try (ParquetFileReader reader = open(file)) {
      groups(reader, reader.readNextRowGroup())
          .forEach(row -> read.add(new Note(row.getString("text", 0))));
    }
    assertThat(read.equals(rows)).isTrue();
    assertThat(ParquetRowsTest.read(file, Note.class).equals(rows)).isTrue();
  }

  private Path rewrite(Path ours, ParquetProperties.WriterVersion version, boolean dictionary)
      throws IOException {
    Path theirs = dir.resolve("theirs");
    try (ParquetFileReader reader = open(ours);
        ParquetWriter<Group> writer =
            ExampleParquetWriter.builder(new LocalOutputFile(theirs))
                .withType(reader.getFileMetaData().getSchema())
                .withWriterVersion(version)
                .withDictionaryEncoding(dictionary)
                .withPageSize(3000)
                .withDictionaryPageSize(8000)
                .withRowGroupSize(200_000L)
                .build()) {
      for (Group row : groups(reader, reader.readNextRowGroup())) {
        writer.write(row);
      }
    }
    return theirs;
  }

  static class ById extends Mapper<NullWritable, Sample, Long, Sample> {
    @Override
    protected void map(NullWritable none, Sample row, Context context)
        throws IOException, InterruptedException {
      context.write(row.id(), row);
    }
  }

  @Test
  void aThinnedSampleOfASortedFileGivesEvenParts() throws IOException {
    Random random = new Random(1);
    List<Sample> sorted =
        LongStream.range(0, 100_000)
            .mapToObj(
                id ->
                    new Sample(
                        id,
                        1,
                        new UUID(random.nextLong(), id).toString(),
                        true,
                        1,
                        BigDecimal.ONE,
                        List.of(1)))
            .toList();
    JobTester.Run run =
        JobTester.of(
                new JobDriver() {
                  @Override
                  public JobSpec define() {
                    return JobSpec.named("sort")
                        .mapper(ById.class, Long.class, Sample.class)
                        .inputRows(RowFormat.PARQUET, Sample.class)
                        .reducer(Count.class, Long.class, Long.class)
                        .totalOrder();
                  }
                })
            .file("sorted", Files.readAllBytes(write(sorted, 1 << 30)))
            .options("--reducers=4", "--samples=2000")
            .run();
    assertThat(run.lines())
        .hasSize(4)
        .allSatisfy(
            line ->
                assertThat(Long.parseLong(line.split("\t", -1)[1])).isBetween(24_000L, 26_000L));
  }

  /** Counts its part's keys. */
  static class Count extends Reducer<Long, Sample, Long, Long> {
    private long keys;

    @Override
    protected void reduce(Long id, Iterable<Sample> rows, Context context) {
      keys++;
    }

    @Override
    protected void cleanup(Context context) throws IOException, InterruptedException {
      context.write(0L, keys);
    }
  }
}
