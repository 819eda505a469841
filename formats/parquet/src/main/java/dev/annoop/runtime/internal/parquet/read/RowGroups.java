package dev.annoop.runtime.internal.parquet.read;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.parquet.page.FilledPages;
import dev.annoop.runtime.internal.spi.format.BinaryReading;
import dev.annoop.runtime.internal.spi.format.StoredFile;
import dev.annoop.runtime.internal.spi.read.RowBuilder;
import dev.annoop.runtime.internal.spi.source.RowReader;
import dev.annoop.runtime.rows.FieldReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.filter2.columnindex.RowRanges;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Reads the rows of a file's row groups: scalar columns in batches, and nested ones row by row. */
public final class RowGroups implements RowReader {

  private final ParquetFileReader reader;
  private final RowBuilder rows;
  private final StoredFile stored;
  private final FieldReader[] readers;
  private final List<FlatColumn> flat = new ArrayList<>();
  private final FlatColumn.Cursor cursor = new FlatColumn.Cursor();

  /** Null if the row needs no nested column. */
  private final @Nullable Projection nested;

  private final RowGroupPruning pruning;
  private @Nullable RecordReader<RowBuilder> assembly;
  private int nextGroup;
  private long leftInGroup;
  private int batch;
  private long number;
  private long groupsEnd;

  public static BinaryReading.TaskReader forTask(RowBuilder rows) {
    ParquetInput input = new ParquetInput();
    return file -> {
      try {
        return new RowGroups(input.open(file), rows, file);
      } catch (RuntimeException e) {
        throw ParquetInput.damaged(e);
      }
    };
  }

  private RowGroups(ParquetFileReader reader, RowBuilder rows, StoredFile stored)
      throws IOException {
    FileMetaData file = reader.getFileMetaData();
    MessageType schema = file.getSchema();
    DeclaredTypes declared = new DeclaredTypes(file);
    this.reader = reader;
    this.rows = rows;
    this.stored = stored;
    this.readers = rows.readers();
    this.pruning = new RowGroupPruning(reader, rows);
    int[] fields = Projection.resolve(schema, rows);
    List<Type> wanted = new ArrayList<>();
    for (int i = 0; i < fields.length; i++) {
      Type type = schema.getType(i);
      if (fields[i] >= 0 && type.isPrimitive() && !type.isRepetition(Type.Repetition.REPEATED)) {
        FlatColumn column =
            new FlatColumn(
                schema.getColumnDescription(new String[] {type.getName()}),
                rows.converters[fields[i]],
                declared,
                cursor,
                file.getCreatedBy());
        readers[fields[i]] = column;
        flat.add(column);
        pruning.consider(fields[i], column.scalars);
        wanted.add(type);
        fields[i] = -1;
      }
    }
    nested =
        flat.isEmpty() || Arrays.stream(fields).anyMatch(field -> field >= 0)
            ? new Projection(schema, fields, rows, declared)
            : null;
    if (nested != null) {
      wanted.addAll(nested.schema.getFields());
    }
    request(new MessageType(schema.getName(), wanted));
  }

  private void request(MessageType columns) throws IOException {
    reader.setRequestedSchema(columns);
    for (BlockMetaData group : reader.getRowGroups()) {
      stored.checkFitsHeap(
          "row group",
          group.getColumns().stream()
              .filter(chunk -> columns.containsPath(chunk.getPath().toArray()))
              .mapToLong(ColumnChunkMetaData::getTotalSize)
              .sum());
    }
  }

  @Override
  public @Nullable Object next() throws IOException {
    try {
      if (++cursor.row >= batch && !loadBatch()) {
        return null;
      }
      number++;
      if (assembly != null) {
        assembly.read();
      }
      return rows.build(readers);
    } catch (RuntimeException e) {
      throw ParquetInput.damaged(e);
    }
  }

  private boolean loadBatch() throws IOException {
    for (long left = (stored.sampleRate - 1L) * batch; left > 0; left -= batch) {
      if (!startBatch(left)) {
        return false;
      }
      for (FlatColumn column : flat) {
        column.skip(batch);
      }
      for (int i = 0; assembly != null && i < batch; i++) {
        assembly.read();
      }
      number += batch;
    }
    if (!startBatch(stored.sampleRate > 1 ? StoredFile.SAMPLED_TOGETHER : FlatColumn.BATCH)) {
      return false;
    }
    for (FlatColumn column : flat) {
      column.load(batch);
    }
    return true;
  }

  /** Chooses how many rows come next. Returns false at the end. */
  private boolean startBatch(long most) throws IOException {
    cursor.row = batch = 0;
    while (leftInGroup == 0) {
      if (nextGroup == reader.getRowGroups().size()) {
        return false;
      }
      startGroup(nextGroup++);
    }
    batch = (int) Math.min(leftInGroup, Math.min(most, FlatColumn.BATCH));
    for (FlatColumn column : flat) {
      batch = Math.min(batch, column.available());
    }
    leftInGroup -= batch;
    return true;
  }

  private void startGroup(int index) throws IOException {
    BlockMetaData group = reader.getRowGroups().get(index);
    RowRanges wanted = group.getRowCount() == 0 ? RowRanges.EMPTY : pruning.in(group);
    number = groupsEnd;
    groupsEnd += group.getRowCount();
    if (wanted != null && wanted.rowCount() == 0) {
      return;
    }
    boolean whole = wanted == null || wanted.rowCount() == group.getRowCount();
    PageReadStore pages =
        new FilledPages(
            whole ? reader.readRowGroup(index) : reader.readFilteredRowGroup(index, wanted));
    long first = whole ? 0 : requireNonNull(wanted).iterator().nextLong();
    leftInGroup = pages.getRowCount();
    number += first;
    for (FlatColumn column : flat) {
      column.startGroup(pages);
      column.startAt(first);
    }
    if (nested != null) {
      FileMetaData file = reader.getFileMetaData();
      assembly =
          new ColumnIOFactory(file.getCreatedBy())
              .getColumnIO(nested.schema, file.getSchema())
              .getRecordReader(pages, nested);
    }
  }

  @Override
  public String position() {
    return stored.position(number);
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
