package dev.annoop.runtime.internal.spi.format;

import dev.annoop.RowFormat;
import org.apache.hadoop.conf.Configuration;

/**
 * One kind of file that holds rows. The text formats are built in, and {@link
 * java.util.ServiceLoader} finds the others in modules of their own.
 */
public interface FileFormat {
  RowFormat name();

  FormatReading reading();

  FormatWriting writing(Configuration job);

  FormatSchemas schemas();

  /** Text is not merged as rows, so its formats leave every file as it is. */
  default FormatMerging merging() {
    return file -> null;
  }
}
