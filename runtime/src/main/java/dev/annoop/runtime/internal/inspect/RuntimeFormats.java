package dev.annoop.runtime.internal.inspect;

import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.format.Formats;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.format.FileFormat;
import dev.annoop.runtime.internal.spi.table.FormatLookup;
import org.apache.hadoop.conf.Configuration;

/** Finds a format for the tools as a job finds it. */
public final class RuntimeFormats implements FormatLookup {
  @Override
  public FileFormat find(RowFormat name, Configuration conf) throws Refusal {
    return Formats.of(name, conf);
  }
}
