package dev.annoop.tests.connector;

import static java.util.stream.Collectors.toMap;

import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.sink.Changes;
import dev.annoop.runtime.internal.spi.sink.Checkpoint;
import dev.annoop.runtime.internal.spi.sink.OutputMode;
import dev.annoop.runtime.internal.spi.sink.Sink;
import dev.annoop.runtime.internal.spi.sink.SinkRows;
import dev.annoop.runtime.internal.spi.sink.TaskWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;

/** Writes a ledger. A task's fragment is its rows, and a commit replaces the file. */
record LedgerSink(String name, OutputMode mode) implements Sink, Checkpoint {
  @Override
  public Path location() {
    return new Path(name);
  }

  @Override
  public boolean hasRows() throws IOException {
    return !Ledger.load(name).rows().isEmpty();
  }

  @Override
  public Checkpoint checkpoint() {
    return this;
  }

  @Override
  public Map<String, Long> parts() throws IOException {
    return Ledger.load(name).checkpoint().entrySet().stream()
        .collect(toMap(Map.Entry::getKey, part -> (long) part.getValue().length));
  }

  @Override
  public InputStream open(String part) throws IOException {
    return new ByteArrayInputStream(Ledger.load(name).checkpoint().get(part));
  }

  @Override
  public TaskWriter.Factory begin(SinkRows rows) {
    return (type, heap, task) -> new Writer(type, new Ledger.Content());
  }

  private record Writer(DataType type, Ledger.Content written) implements TaskWriter {
    @Override
    public void write(Object row) {
      written
          .rows()
          .add(
              type.fields.stream()
                  .collect(
                      toMap(field -> field.name, field -> field.type.text(type.get(row, field)))));
    }

    @Override
    public byte[] finish() throws IOException {
      return Ledger.pack(written);
    }
  }

  @Override
  public Changes commit(List<byte[]> fragments, Checkpoint.Change change, List<Path> sideOutputs)
      throws IOException {
    Ledger.Content ledger = Ledger.load(name);
    if (mode == OutputMode.ALL) {
      ledger.rows().clear();
    }
    for (byte[] fragment : fragments) {
      ledger.rows().addAll(Ledger.unpack(fragment).rows());
    }
    Map<String, ByteArrayOutputStream> added = new HashMap<>();
    change
        .apply(this, part -> added.computeIfAbsent(part, any -> new ByteArrayOutputStream()))
        .forEach(ledger.checkpoint()::remove);
    added.forEach((part, bytes) -> ledger.checkpoint().put(part, bytes.toByteArray()));
    Ledger.store(name, ledger);
    return Changes.UNKNOWN;
  }

  /** Nothing is written before the commit. */
  @Override
  public void abort() {}
}
