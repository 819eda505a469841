package dev.annoop.tools.command;

import dev.annoop.Dialect;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.table.ReadOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of the tools that read rows. */
abstract class ReadingCommand extends Subcommand {
  @Option(
      names = "--header",
      paramLabel = "true|false",
      description = "Whether delimited text starts with a header (default: if it is .csv or .tsv).")
  @Nullable String header;

  @Option(
      names = "--charset",
      paramLabel = "NAME",
      description = "The charset of text (default: UTF-8).")
  private String charset = "UTF-8";

  @Option(
      names = "--bare-files",
      arity = "0",
      description = "Read the files of a Delta, Iceberg, Hudi or like table without its log.")
  private boolean bareFiles;

  ReadingCommand(String name, String argument, String purpose) {
    super(name, argument, purpose);
  }

  @Override
  final ReadOptions readOptions(@Nullable Dialect dialect) throws Refusal {
    return new ReadOptions(parseHeader(header), dialect, charset, bareFiles);
  }
}
