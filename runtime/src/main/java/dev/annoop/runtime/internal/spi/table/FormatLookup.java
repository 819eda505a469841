package dev.annoop.runtime.internal.spi.table;

import dev.annoop.RowFormat;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.format.FileFormat;
import java.util.ServiceLoader;
import org.apache.hadoop.conf.Configuration;

/** Gives the tools any format, even the text formats that are built into the runtime. */
public interface FormatLookup {
  static FileFormat of(RowFormat name, Configuration conf) throws Refusal {
    return ServiceLoader.load(FormatLookup.class, conf.getClassLoader())
        .iterator()
        .next()
        .find(name, conf);
  }

  FileFormat find(RowFormat name, Configuration conf) throws Refusal;
}
