package dev.annoop.tools.command;

import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.sink.Changes;
import dev.annoop.runtime.internal.spi.sink.OutputMode;
import dev.annoop.runtime.internal.spi.sink.Sink;
import dev.annoop.runtime.internal.spi.table.Connector;
import dev.annoop.runtime.internal.spi.table.Table;
import dev.annoop.tools.infer.InferredFields;
import dev.annoop.tools.infer.Sample;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The command that copies a folder of rows into a new table. */
final class Import extends ReadingCommand {
  @Option(
      names = "--text",
      paramLabel = "COLUMN",
      description =
          "Keep this column as text, though it looks like numbers or dates. May be repeated.")
  private List<String> texts = new ArrayList<>();

  Import() {
    super("import", "FOLDER TABLE", "Copies a folder of rows into a new Iceberg table.");
  }

  @Override
  void run(Table folder, PrintStream out) throws IOException {
    String table = locations.get(1);
    Connector connector =
        connectors
            .of(table, getConf())
            .orElseThrow(
                () ->
                    Refusal.of(
                        "%s is no table. Write it as in iceberg:./hits, or iceberg:web.hits.",
                        table));
    try (Sink sink = connector.sink(table, OutputMode.CREATE, getConf())) {
      if (sink.hasRows()) {
        throw Refusal.of("%s has rows already. Choose a new table.", table);
      }
      // The last row of text may still widen a column, so all are read.
      Sample sample = new Sample(header != null);
      for (Table.Part part : folder.parts()) {
        part.open(
            file -> {
              sample.add(file, Long.MAX_VALUE, 0, row -> true);
              return true;
            });
      }
      Changes copied = folder.copyTo(sink, InferredFields.of(sample, texts), Import.class);
      System.err.printf(
          "import has written %s, of %s, to %s%n",
          Sizes.count(copied.files, "file"), Sizes.format(copied.bytes), table);
    }
  }
}
