package dev.annoop.runtime.internal.format;

import dev.annoop.RowFormat;
import dev.annoop.internal.RowRules;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.format.FileFormat;
import java.util.ServiceLoader;
import org.apache.hadoop.conf.Configuration;

/** Finds a format: the built-in ones for text, and the others in their modules. */
public final class Formats {
  private Formats() {}

  public static FileFormat of(RowFormat name, Configuration conf) throws Refusal {
    if (!RowRules.isBinary(name)) {
      return new TextFormat(name);
    }
    for (FileFormat format : ServiceLoader.load(FileFormat.class, conf.getClassLoader())) {
      if (format.name() == name) {
        return format;
      }
    }
    throw new Refusal(
        name + " needs " + RowRules.module(name) + " in the job's jar, with its services merged.");
  }
}
