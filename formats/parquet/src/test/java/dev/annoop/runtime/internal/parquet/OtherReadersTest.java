package dev.annoop.runtime.internal.parquet;

import static dev.annoop.runtime.internal.parquet.ParquetRowsTest.read;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.input.bytes.FileBytes;
import dev.annoop.runtime.internal.parquet.write.WrittenFooter;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.format.FileMerger;
import dev.annoop.runtime.internal.spi.format.Mergeable;
import dev.annoop.runtime.internal.spi.format.StoredFile;
import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.RowSpec;
import dev.annoop.runtime.internal.spi.row.RowWriter;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.PieceBytes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What other programs need of the files that Annoop writes and merges, and what they write. */
class OtherReadersTest {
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
    return Path.of("src/test/resources/foreign", name + ".parquet").toAbsolutePath();
  }

  private Path write(List<?> rows) throws IOException {
    Path file = Files.createTempFile(dir, "", ".parquet");
    Class<?> row = rows.get(0).getClass();
    try (RowWriter out =
        new ParquetRows()
            .writing(new Configuration())
            .writer(
                Files.newOutputStream(file),
                new RowSpec(RowFormat.PARQUET, row),
                DataType.ofRow(row),
                null,
                ROOMY)) {
      for (Object each : rows) {
        out.write(each);
      }
    }
    return file;
  }

  @Row
  record Flat(List<Long> v) {}

  @Row
  record Deep(List<List<Long>> v) {}

  @Test
  void aListOfListsIsNotAppendedToAList() throws IOException {
    assertThat(conflicts(new Flat(List.of(1L)), Deep.class)).containsOnlyKeys("v");
  }

  @Row
  record Link(String map_url, long list) {}

  @Row
  record OtherLink(long map_url, long list) {}

  @Row
  record Place(Link geo, long geo_url) {}

  @Row
  record OtherPlace(OtherLink geo, long geo_url) {}

  @Test
  void anInnerColumnMayBeNamedLikeTheGroupsOfListsAndMaps() throws IOException {
    Place place = new Place(new Link("a", 1), 2);
    assertThat(conflicts(place, Place.class)).isEmpty();
    assertThat(conflicts(place, OtherPlace.class)).containsOnlyKeys("geo.map_url");
  }

  private Map<String, String> conflicts(Object stored, Class<?> row) throws IOException {
    Path file = write(List.of(stored));
    Piece piece = Piece.whole(file.toUri().toString(), Files.size(file));
    try (PieceBytes bytes = new FileBytes(new Configuration(), List.of(), new byte[0], false)) {
      return new ParquetRows()
          .schemas()
          .conflicts(new RowSpec(RowFormat.PARQUET, row), DataType.ofRow(row), piece, bytes)
          .conflicts;
    }
  }

  private Mergeable open(Path file, Heap heap) throws IOException {
    Piece piece = Piece.whole(file.toUri().toString(), Files.size(file));
    PieceBytes bytes = new FileBytes(new Configuration(), List.of(piece), new byte[0], false);
    opened.add(bytes);
    return new ParquetRows().merging().open(StoredFile.open(piece, bytes, heap));
  }

  private Path merge(Heap heap, Path... files) throws IOException {
    Path merged = Files.createTempFile(dir, "", ".parquet");
    Mergeable first = open(files[0], heap);
    try (FileMerger out = first.startMerge(Files.newOutputStream(merged))) {
      for (Path file : files) {
        Mergeable next = open(file, heap);
        assertThat(next.kind()).isEqualTo(first.kind());
        out.add(next);
      }
    }
    return merged;
  }

  private static FileMetaData footer(Path file) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    int length = BytesUtils.readIntLittleEndian(bytes, bytes.length - 8);
    return Util.readFileMetaData(
        new ByteArrayInputStream(bytes, bytes.length - 8 - length, length));
  }

  private static Map<String, String> metadata(Path file) throws IOException {
    return footer(file).getKey_value_metadata().stream()
        .collect(Collectors.toMap(KeyValue::getKey, KeyValue::getValue));
  }

  @Row
  record Floats(Double real, float single, List<Double> many, double plain) {}

  @Test
  void floatsHaveTheirTypesOrderAndNoBoundsBesideANaN() throws IOException {
    List<Floats> rows =
        new ArrayList<>(Collections.nCopies(25_000, new Floats(null, 1, List.of(), 0)));
    rows.add(new Floats(1.0, 2, List.of(3.0), 4));
    Path numbers = write(rows);
    rows.add(new Floats(Double.NaN, Float.NaN, List.of(Double.NaN), 4));

    for (Path file :
        List.of(write(rows), merge(ROOMY, numbers, write(rows.subList(25_001, 25_002))))) {
      FileMetaData footer = footer(file);
      assertThat(footer.getColumn_orders()).hasSize(4).allMatch(ColumnOrder::isSetTYPE_ORDER);
      List<ColumnChunk> columns = footer.getRow_groups().get(0).getColumns();
      for (ColumnChunk column : columns.subList(0, 3)) {
        Statistics bounds = column.getMeta_data().getStatistics();
        assertThat(
                List.of(
                    bounds.isSetMin(),
                    bounds.isSetMax(),
                    bounds.isSetMin_value(),
                    bounds.isSetMax_value(),
                    column.isSetColumn_index_offset()))
            .containsOnly(false);
      }
      assertThat(columns.get(0).getMeta_data().getStatistics().getNull_count()).isEqualTo(25_000);
      assertThat(columns.get(3).getMeta_data().getStatistics().isSetMax_value()).isTrue();
      assertThat(columns.get(3).isSetColumn_index_offset()).isTrue();
      assertThat(read(file, Floats.class, "--where=real = 1")).containsExactly(rows.get(25_000));
    }
  }

  @Row
  record Dated(double real, LocalDate day) {}

  /** Earlier versions wrote the library's own order for floats, and named no version of Spark. */
  @Test
  void anEarlierVersionsFileMergesWithTodaysAndIsMended() throws IOException {
    MessageType schema =
        MessageTypeParser.parseMessageType(
            "message m { required double real; optional int32 day (DATE); }");
    Path earlier = dir.resolve("earlier");
    try (ParquetWriter<Group> out =
        ExampleParquetWriter.builder(new LocalOutputFile(earlier))
            .withType(schema)
            .withCompressionCodec(CompressionCodecName.SNAPPY)
            .withExtraMetaData(Map.of("writer.date.proleptic", "true"))
            .build()) {
      out.write(new SimpleGroup(schema).append("real", 1.5).append("day", -719_162));
    }
    // The example writer adds its own name, which Annoop never did.
    byte[] bytes = Files.readAllBytes(earlier);
    try (OutputStream out = Files.newOutputStream(earlier)) {
      WrittenFooter.copy(
          bytes,
          footer ->
              footer.getKey_value_metadata().removeIf(entry -> entry.getKey().contains("model")),
          out);
    }
    assertThat(footer(earlier).getColumn_orders().get(0).isSetTYPE_ORDER()).isFalse();
    Dated todays = new Dated(2.5, LocalDate.of(1500, 1, 1));

    Path merged = merge(ROOMY, earlier, write(List.of(todays)));

    assertThat(footer(merged).getColumn_orders()).allMatch(ColumnOrder::isSetTYPE_ORDER);
    assertThat(metadata(merged)).containsEntry("org.apache.spark.version", "3.1.0");
    assertThat(read(merged, Dated.class))
        .containsExactly(new Dated(1.5, LocalDate.of(1, 1, 1)), todays);
  }

  @Test
  void pandasFilesOfDifferentLengthsMergeAndKeepTheirTypes() throws IOException {
    Path merged = merge(ROOMY, sample("pandas-2"), sample("pandas-12"));

    assertThat(read(merged, ParquetRowsTest.AsText.class)).hasSize(14);
    Map<String, String> metadata = metadata(merged);
    String arrow = new String(Base64.getDecoder().decode(metadata.get("ARROW:schema")), ISO_8859_1);
    assertThat(List.of(metadata.get("pandas"), arrow))
        .allSatisfy(text -> assertThat(text).contains("Europe/Oslo").doesNotContain("\"stop\""));
    assertThat(open(sample("pandas-rome"), ROOMY).kind())
        .isNotEqualTo(open(sample("pandas-2"), ROOMY).kind());
  }

  @Test
  void aFileWhoseIndexOrCategoriesWouldBeLostIsLeft() throws IOException {
    assertThat(open(sample("pandas-named-index"), ROOMY)).isNull();
    assertThat(open(sample("arrow-categories"), ROOMY)).isNull();
  }

  @Test
  void eachColumnKeepsItsCodec() throws IOException {
    Path merged = merge(ROOMY, sample("mixed-codecs"), sample("mixed-codecs"));

    assertThat(footer(merged).getRow_groups().get(0).getColumns())
        .extracting(column -> column.getMeta_data().getCodec())
        .containsExactly(CompressionCodec.GZIP, CompressionCodec.ZSTD);
    assertThat(read(merged, ParquetRowsTest.AsText.class)).hasSize(2);
  }

  @Row
  record Listed(long id, List<Long> l) {}

  @Test
  void aLargeRowGroupIsCutAndOneBeyondTheHeapRefused() throws IOException {
    Random random = new Random(1);
    List<Listed> rows =
        IntStream.range(0, 20_000)
            .mapToObj(id -> new Listed(id, random.longs(random.nextInt(30)).boxed().toList()))
            .toList();
    Path file = write(rows);

    Path cut = merge(new Heap(6 << 20, "Raise it"), file);
    assertThat(footer(cut).getRow_groups())
        .hasSizeGreaterThan(2)
        .allMatch(group -> group.getTotal_byte_size() < 1_000_000);
    assertThat(read(cut, Listed.class)).isEqualTo(rows);
    assertThatThrownBy(() -> merge(new Heap(1 << 20, "Raise it"), file))
        .hasMessageContainingAll("row group of", "does not fit a heap of 1");
  }

  @Test
  void aPageOfNoValuesIsPassedOver() throws IOException {
    for (Path file : List.of(sample("empty-page"), merge(ROOMY, sample("empty-page")))) {
      assertThat(read(file, Listed.class))
          .hasSize(8)
          .flatExtracting(Listed::l)
          .containsExactly(62L, 51L, 38L, 74L, 17L, 36L, 68L, 18L, 39L, 12L, 93L, 9L, 87L, 71L);
    }
  }

  @Row
  record Intervals(List<String> l, String y) {}

  @Row
  record Lasting(String d) {}

  @Row
  record Raw(long d) {}

  @Test
  void anIntervalIsNeverARawNumber() throws IOException {
    assertThat(read(sample("spark-intervals"), Intervals.class))
        .containsExactly(new Intervals(List.of("PT26H"), "P1Y2M"));
    assertThat(read(sample("pandas-2"), Lasting.class)).containsOnly(new Lasting("PT26H"));
    assertThatThrownBy(() -> read(sample("pandas-2"), Raw.class, "--where=d < 0"))
        .hasMessageContaining("PT26H");
  }
}
